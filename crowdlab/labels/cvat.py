"""CVAT's XML, for images and for video. Its frames count from 0."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from lxml import etree

from crowdlab.errors import InputError
from crowdlab.geometry.polygons import bounds, filled
from crowdlab.labels.clips import Clip
from crowdlab.labels.collector import Collector, sized_box
from crowdlab.labels.marks import OTHER, PERSON, Mark

Element = Any


def read(path: Path, collector: Collector) -> bool:
    """False for XML of another kind."""
    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"is not valid XML: {error.msg}.") from error
    if root.tag != "annotations":
        return False
    for image in root.iterfind("image"):
        with collector.at(path, image.sourceline):
            _read_image(image, path, collector)
    if tracks := root.findall("track"):
        if len({track.get("task_id") for track in tracks}) > 1:
            raise InputError("holds the tracks of several tasks; export each task by itself.")
        clip = _clip_of(root, path, collector)
        size_px = root.findtext(".//original_size/width"), root.findtext(".//original_size/height")
        _read_tracks(tracks, clip, size_px, path, collector)
    return True


def _read_image(image: Element, path: Path, collector: Collector) -> None:
    clip, number = collector.footage.picture(image.attrib["name"] + ".png" * ("." not in image.attrib["name"]), path)
    if not (shapes := [shape for shape in image if shape.tag != "tag"]):
        collector.listed(clip, number)
        return
    collector.frame(clip, number, (image.get("width"), image.get("height"))).is_counted = True
    for shape in shapes:
        with collector.at(path, shape.sourceline):
            role = collector.role_of(shape.attrib["label"])
            for mark in _marks(shape, path) if role != OTHER else ():
                collector.add(clip, number, role, mark)


def _clip_of(root: Element, path: Path, collector: Collector) -> Clip:
    try:
        return collector.footage.clip(root.findtext("meta//source") or "", path)
    except InputError:  # the video was renamed, or exported as pictures
        return collector.footage.clip("", path)


def _read_tracks(tracks: list[Element], clip: Clip, size_px: Any, path: Path, collector: Collector) -> None:
    people = []
    for track in tracks:
        with suppress(InputError):  # it is reported below, with its line
            people += [track] if collector.role_of(track.get("label")) == PERSON else []
    # A region to ignore is drawn once for the whole video, so only people show that a frame was looked at.
    shapes = [shape for track in people for shape in track.iterfind("*[@frame]")]
    # CVAT repeats an open track's last box to the end of the video, though nobody labelled those frames.
    keyed = [s for s in shapes if s.get("keyframe", "1") == "1"]
    last = max((int(s.get("frame")) - (s.get("outside") == "1") for s in keyed), default=0)
    frames = sorted({frame for s in shapes if s.get("outside") != "1" and (frame := int(s.get("frame"))) <= last})
    for number in range(1, clip.length + 1):
        collector.listed(clip, number)
    frames = list(range(max([clip.length - 1, *frames]) + 1)) if collector.empty_frames else frames
    # Shapes that were drawn frame by frame are exported as tracks of one frame each.
    has_identities = any(len(track.findall("*[@outside='0']")) > 1 for track in people)
    is_exported = bool(clip.pictures) and clip.pictures[0].stem.startswith("frame_")
    for track in tracks:
        own = sorted(track.iterfind("*[@frame]"), key=lambda shape: int(shape.get("frame")))
        for shape, following in zip_longest(own, own[1:]):
            with collector.at(path, shape.sourceline):
                role = collector.role_of(track.attrib["label"])
                for frame, mark in _until(shape, following, frames, path) if role != OTHER else ():
                    place = collector.footage.picture(f"frame_{frame:06d}.png", path) if is_exported else None
                    owner, number = place or (clip, frame + 1)
                    collector.frame(owner, number, size_px)
                    track_id = int(track.attrib["id"]) if has_identities else mark.track_id
                    collector.add(owner, number, role, replace(mark, track_id=track_id))


def _until(shape: Element, following: Element, frames: list[int], path: Path) -> Iterator[tuple[int, Mark]]:
    """A shape on its own frame, and on its way to the following one on any labelled frames between."""
    if shape.get("outside") == "1":
        return
    start, marks = int(shape.get("frame")), _marks(shape, path)
    stop = start + 1 if following is None else int(following.get("frame"))
    for frame in frames[bisect_left(frames, start) : bisect_right(frames, stop - 1)]:
        if frame == start:
            yield from ((frame, mark) for mark in marks)
        else:
            for mark, goal in zip(marks, _marks(following, path), strict=True):
                yield frame, Mark(path, mark.box + (goal.box - mark.box) * (frame - start) / (stop - start))


def _marks(shape: Element, path: Path) -> list[Mark]:
    values = shape.attrib
    if shape.tag == "box":
        left, top, right, bottom = (float(values[side]) for side in ("xtl", "ytl", "xbr", "ybr"))
        return [Mark(path, sized_box(left, top, right - left, bottom - top))]
    if shape.tag == "mask":
        left, top, width, height = (int(values[name]) for name in ("left", "top", "width", "height"))
        runs = np.array(values["rle"].split(","), int)
        if runs.sum() != width * height or min(runs.min(), left, top) < 0:
            raise InputError("the mask's runs do not fill its box.")
        return [Mark(path, sized_box(left, top, width, height), partial(_painted, runs, left, top, width))]
    if shape.tag not in ("points", "polygon"):
        raise InputError(f"a {shape.tag} is not read; use boxes, polygons, masks or points.")
    points = np.array([point.split(",") for point in values["points"].split(";")], float)
    if shape.tag == "points":
        return [Mark(path, np.tile(point, 2)) for point in points]
    return [Mark(path, bounds([points]), partial(filled, [points]))]


def _painted(runs: np.ndarray, left: int, top: int, width: int, shape: tuple[int, ...]) -> np.ndarray:
    """Runs go row by row through the mask's own box, and begin with the background."""
    window = (mask := np.zeros(shape, bool))[top : top + runs.sum() // width, left : left + width]
    rows, columns = np.indices(window.shape)
    window[:] = np.searchsorted(runs.cumsum(), rows * width + columns, side="right") % 2
    return mask
