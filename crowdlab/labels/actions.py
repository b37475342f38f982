"""A folder of clips for each action."""

from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.labels.clips import Clip
from crowdlab.storage.finding import find_all
from crowdlab.storage.pictures import PICTURE_SUFFIXES
from crowdlab.video.frame_folder import missing_rate, natural_order
from crowdlab.video.opening import VIDEO_SUFFIXES

_MAX_ACTIONS = 100


def clips_by_action(root: Path, fps: float | None) -> dict[str, list[Clip]]:
    """A clip is a video or a folder of frames. Videos with no folders around them are one action, `normal`."""
    if not root.exists():
        raise InputError(f"data={root} does not exist.")
    files = sorted(find_all(root, "*"), key=lambda path: natural_order(path.as_posix())) if root.is_dir() else [root]
    clips = [Clip(path.name, path, [], fps) for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    # Pictures beside videos are thumbnails, and a lone one is no clip.
    folders: dict[Path, list[Path]] = {}
    for path in (path for path in files if path.suffix.lower() in PICTURE_SUFFIXES):
        folders.setdefault(path.parent, []).append(path)
    filmed = {clip.path.parent for clip in clips}
    clips += [
        Clip(path.name, path, frames, fps) for path, frames in folders.items() if frames[1:] and path not in filmed
    ]

    by_action: dict[str | None, list[Clip]] = {}
    for clip in clips:
        if not clip.is_timed:
            raise missing_rate(clip.path)
        parts = clip.path.relative_to(root).parts
        by_action.setdefault(next(iter(parts if clip.pictures else parts[:-1]), None), []).append(clip)
    if None in by_action and len(by_action) > 1:
        raise InputError(f"{by_action[None][0].path} is in no action's folder; move it into one.")
    if not 0 < len(by_action) <= _MAX_ACTIONS:
        raise InputError(
            f"data={root} must hold 1 to {_MAX_ACTIONS} folders of clips, as in walk/1.mp4 and bend/1.mp4."
        )
    return {action or "normal": own for action, own in by_action.items()}
