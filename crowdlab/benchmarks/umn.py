"""UMN's eleven escape clips (Mehran, Oyama and Shah 2009)."""

from pathlib import Path

import numpy as np

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, ClipSet, LabelledClip
from crowdlab.benchmarks.files import find
from crowdlab.errors import one_of
from crowdlab.scene import Scene
from crowdlab.storage.finding import find_all
from crowdlab.video.video_file import VideoFile

# A red caption appears here during the abnormal frames, and would give the label away.
CAPTION = Scene((np.array([[0, 0], [175, 0], [175, 31], [0, 31]], np.int32),))
PLACES = ("lawn",) * 2 + ("indoor",) * 6 + ("plaza",) * 3
LENGTHS = (625, 828, 549, 685, 768, 579, 895, 667, 658, 677, 808)
_FPS = 30.0

# Each clip's first abnormal frame, and its last, counted from 0. `caption` is the publisher's labelling, which starts
# after people do. The others are corrections by D. Navaca, by mile11, and by Wang and colleagues (2016).
_ABNORMAL_FRAMES = {
    "navaca": (
        (484, 665, 303, 563, 492, 450, 734, 454, 551, 570, 717),
        (610, 806, 495, 672, 685, 553, 891, 600, 654, 663, 797),
    ),
    "caption": (
        (525, 705, 353, 603, 532, 483, 773, 493, 599, 629, 769),
        (614, 814, 532, 682, 741, 562, 894, 666, 638, 658, 788),
    ),
    "mile11": (
        (486, 672, 323, 583, 495, 469, 746, 462, 546, 569, 718),
        (594, 824, 418, 655, 599, 534, 849, 567, 626, 649, 789),
    ),
    "wang2016_onset": (
        (480, 675, 312, 568, 503, 460, 741, 461, 559, 581, 724),
        (614, 814, 532, 682, 741, 562, 894, 666, 638, 658, 807),
    ),
}


def load(folder: Path, labels: str = "navaca") -> ClipSet:
    """From the publisher's single file, or from `clips/01.mp4` to `11.mp4` cut out of it."""
    one_of("labels", labels, _ABNORMAL_FRAMES)
    is_cut = bool(find_all(folder, "clips/01.mp4"))
    starts = np.cumsum((1, *LENGTHS)).tolist()
    labellings = {name: list(map(_labels, LENGTHS, *ranges)) for name, ranges in _ABNORMAL_FRAMES.items()}
    clips = [
        LabelledClip(
            f"{index + 1:02d}",
            place,
            VideoFile(find(folder, f"clips/{index + 1:02d}.mp4" if is_cut else "Crowd-Activity-All.avi")),
            labellings[labels][index],
            _FPS,
            CAPTION,
            first_frame=1 if is_cut else starts[index],
        )
        for index, place in enumerate(PLACES)
    ]
    del labellings[labels]
    return ClipSet(clips, other_labels=labellings)


def _labels(frames: int, first: int, last: int) -> np.ndarray:
    labels = np.full(frames, NORMAL)
    labels[first : last + 1] = ABNORMAL
    return labels
