"""The Motion Emotion Dataset (Rabiee et al. 2016)."""

from pathlib import Path

import cv2
import numpy as np

from crowdlab.benchmarks.clips import TWO_CLASSES, UNLABELLED, ClipSet, LabelledClip
from crowdlab.benchmarks.files import find, read_mat
from crowdlab.errors import one_of
from crowdlab.video.video_file import VideoFile

_FPS = 30000 / 1001
_SAMPLED_EVERY = 14
_FOLDS = 5
_RELEASED_SHAPE, _PICTURE_ROWS, _SIZE_PX = (480, 854), np.s_[59:422], (554, 236)

# The names of our labels, and ours for each of the publisher's: none, panic, fight, congestion, obstacle, neutral.
_CLASSES = {
    "binary": (TWO_CLASSES, (UNLABELLED, 1, 1, 1, 1, 0)),
    "five": (("neutral", "panic", "fight", "congestion", "obstacle"), (UNLABELLED, 1, 2, 3, 4, 0)),
    "panic": (("neutral", "panic"), (UNLABELLED, 1, UNLABELLED, UNLABELLED, UNLABELLED, 0)),
}


def load(folder: Path, classes: str = "binary") -> ClipSet:
    """Every 14th frame of each video, chosen by time, without the letterbox."""
    one_of("classes", classes, _CLASSES)
    names, ours = _CLASSES[classes]
    labellings = read_mat(find(folder, "annotation.mat"))["behavelabels"]
    videos = find(folder, "001.mp4").parent
    clips = [
        LabelledClip(
            name=f"{number:03d}",
            place=f"fold {number % _FOLDS}",  # the videos are ordered by class
            source=VideoFile(path if (path := videos / f"{number:03d}.mp4").exists() else find(folder, path.name)),
            labels=np.take(ours, behaviours.astype(int)),
            labels_per_s=_FPS,
            min_gap_s=(_SAMPLED_EVERY - 0.5) / _FPS,
            reframe=without_letterbox,
        )
        for number, behaviours in enumerate(labellings, 1)
    ]
    return ClipSet(clips, names)


def without_letterbox(image: np.ndarray) -> np.ndarray:
    """A released frame at the size that the papers state. Any other is left as it is."""
    is_released = image.shape[:2] == _RELEASED_SHAPE
    return cv2.resize(image[_PICTURE_ROWS], _SIZE_PX, interpolation=cv2.INTER_AREA) if is_released else image
