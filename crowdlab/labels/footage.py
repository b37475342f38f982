"""The videos and pictures under a folder, and which of them a label means."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath

from crowdlab.errors import InputError
from crowdlab.labels.clips import Clip
from crowdlab.storage.pictures import PICTURE_SUFFIXES
from crowdlab.video.frame_folder import natural_order
from crowdlab.video.opening import VIDEO_SUFFIXES

_SPLIT_FOLDERS = {"train", "val", "valid", "validation", "test"}
_CVAT_FRAME = re.compile(r"frame_(\d{6})")
"""Counted from 0."""


class Footage:
    def __init__(self, root: Path, files: list[Path], fps: float | None) -> None:
        self._root = root
        self.clips = [Clip(self._name(path), path, [], fps) for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
        self._pictures: dict[Path, dict[str, list[tuple[Clip, int]]]] = defaultdict(lambda: defaultdict(list))
        for named, paths in _grouped([path for path in files if path.suffix.lower() in PICTURE_SUFFIXES], root):
            folder = Path(os.path.commonpath({path.parent for path in paths}))
            self.clips.append(clip := Clip(self._name(named), folder, sorted(paths, key=natural_order), fps))
            for number, path in enumerate(clip.pictures, 1):
                self._pictures[path.parent][path.stem.lower()].append((clip, number))
        self.clips.sort(key=lambda clip: natural_order(clip.name))
        self._near: dict[Path, tuple[list[Clip], list[Path]]] = {}

    def picture(self, name: str, label_file: Path) -> tuple[Clip, int]:
        """The clip and the frame number of a picture's name, which may have folders before it."""
        given = PurePosixPath(name.replace("\\", "/").lower())
        words = re.split(r"[\W_]+", label_file.stem.lower())

        def fit(folder: Path) -> tuple[int, bool]:
            parts = folder.as_posix().lower().split("/")[::-1]
            return len(list(takewhile(bool, map(str.__eq__, parts, given.parent.parts[::-1])))), parts[0] in words

        fits = {folder: fit(folder) for folder in self._around(label_file)[1]}
        best = max(fits.values(), default=None)
        found = [hit for f in fits if fits[f] == best for hit in self._pictures[f].get(given.stem, ())]
        if len(found) > 1:
            found = [(c, n) for c, n in found if c.pictures[n - 1].name.lower() == given.name] or found
        if len(found) > 1:
            raise InputError(f"{given.name} may be {' or '.join(str(c.pictures[n - 1]) for c, n in found[:2])}.")
        if found:
            return found[0]
        videos = [clip for clip in self._around(label_file)[0] if not clip.pictures]
        videos = [v for v in videos if v.path.stem.lower() in (given.parent.name, label_file.stem.lower())] or videos
        if len(videos) == 1 and (cvat := _CVAT_FRAME.fullmatch(given.stem)):
            return videos[0], int(cvat[1]) + 1
        if len(videos) == 1 and given.stem.isdecimal():
            return videos[0], int(given.stem)
        raise InputError(f"the frame is missing: there is no picture named {PurePosixPath(name).stem}.")

    def clip(self, name: str, label_file: Path) -> Clip:
        """The clip of this name. Without one: the clip that is named like the label file, or the only one near it."""
        near = self._around(label_file)[0]
        wanted = (name or label_file.stem).replace("\\", "/").lower().removeprefix("./")
        for names_of in (_full_names, _short_names):
            for candidates in (near, self.clips if name else []):
                found = [clip for clip in candidates if names_of(clip) & {wanted, wanted.rpartition("/")[2]}]
                if len(found) == 1:
                    return found[0]
        if not name and len(near) == 1:
            return near[0]
        known = ", ".join(clip.name for clip in near[:4]) or "none"
        advice = f"no single clip is named {name}" if name else "name the file after its clip"
        raise InputError(f"cannot tell which footage is meant ({known}); {advice}.")

    @staticmethod
    def numbered(clip: Clip, frame: int) -> int:
        """The place in the clip of a frame number. Pictures that are named from 1 keep theirs, despite any gap."""
        if not clip.pictures or clip.pictures[0].stem.lstrip("0") != "1" or not clip.pictures[-1].stem.isdecimal():
            return frame
        for place in range(min(frame, len(clip.pictures)), 0, -1):
            if clip.pictures[place - 1].stem.lstrip("0") == str(frame):
                return place
        raise InputError(f"the frame is missing: {clip.name} has no picture {frame}.")

    def _around(self, label_file: Path) -> tuple[list[Clip], list[Path]]:
        """The clips and the folders of pictures under the nearest folder above a label file that has any."""
        if (start := label_file.parent) not in self._near:
            for folder in (start, *start.parents):
                folders = [path for path in self._pictures if path.is_relative_to(folder)]
                clips = [
                    clip for clip in self.clips if clip.path.is_relative_to(folder) or folder.is_relative_to(clip.path)
                ]
                if folders or any(not clip.pictures for clip in clips) or folder == self._root:
                    break
            self._near[start] = clips, folders
        return self._near[start]

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix() if path != self._root else path.resolve().name


def _grouped(pictures: list[Path], root: Path) -> Iterator[tuple[Path, list[Path]]]:
    """The pictures of each clip, after the folder that names it.

    Other tools deal neighbouring frames out to train/ and val/ at random, so those are put together again, unless
    names that occur in both show them to be clips of their own.
    """
    groups: dict[Path, dict[Path, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in pictures:
        parts = (part for part in path.parent.relative_to(root).parts if part.lower() not in _SPLIT_FOLDERS)
        groups[root.joinpath(*parts)][path.parent].append(path)
    for merged, folders in groups.items():
        paths = [path for own in folders.values() for path in own]
        is_dealt_out = len(folders) > 1 and len({path.name for path in paths}) == len(paths)
        yield from [(merged, paths)] if is_dealt_out else folders.items()


def _full_names(clip: Clip) -> set[str]:
    return {clip.name.lower()}


def _short_names(clip: Clip) -> set[str]:
    folder = clip.path.parent.name if clip.path.name in ("img1", "images") else clip.path.name
    return {clip.path.name.lower(), clip.path.stem.lower(), folder.lower()}
