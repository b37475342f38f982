"""UMN's eleven escape clips (Mehran, Oyama and Shah 2009), with D. Navaca's labels."""

from pathlib import Path

import numpy as np

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, LabelledClip
from crowdlab.scene import Scene
from crowdlab.video.video_file import VideoFile

# A red caption appears here during the abnormal frames, and would give the label away.
CAPTION = Scene((np.array([[0, 0], [175, 0], [175, 31], [0, 31]], np.int32),))

# Place, frames, and the first and last abnormal frame, counted from 0.
_CLIPS = [
    ("lawn", 625, 484, 610),
    ("lawn", 828, 665, 806),
    ("indoor", 549, 303, 495),
    ("indoor", 685, 563, 672),
    ("indoor", 768, 492, 685),
    ("indoor", 579, 450, 553),
    ("indoor", 895, 734, 891),
    ("indoor", 667, 454, 600),
    ("plaza", 658, 551, 654),
    ("plaza", 677, 570, 663),
    ("plaza", 808, 717, 797),
]


def clips(data_root: Path) -> list[LabelledClip]:
    found = []
    for number, (place, frames, first, last) in enumerate(_CLIPS, 1):
        labels = np.full(frames, NORMAL)
        labels[first : last + 1] = ABNORMAL
        source = VideoFile(data_root / f"umn/clips/{number:02d}.mp4")
        found.append(LabelledClip(f"umn-{number:02d}", place, source, labels, source.fps, CAPTION))
    return found
