"""The Motion Emotion Dataset (Rabiee et al. 2016)."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, UNLABELLED, LabelledClip
from crowdlab.video.video_file import VideoFile

PANIC, FIGHT, CONGESTION, OBSTACLE, NEUTRAL = range(1, 6)
_FPS = 30000 / 1001


def clips(data_root: Path, abnormal: tuple[int, ...]) -> list[LabelledClip]:
    """Every 14th frame of each video. Behaviours that are neither `abnormal` nor neutral are left unlabelled."""
    folder = data_root / "med/Motion_Emotion_Dataset"
    annotation = loadmat(folder / "Motion Emotion Dataset(MED) annotation/annotation.mat", simplify_cells=True)
    return [
        LabelledClip(
            name=f"med-{number:02d}",
            place=f"med-{number % 5}",  # the videos are ordered by class
            source=VideoFile(folder / f"{number:03d}.mp4"),
            labels=np.select([np.isin(behaviours, abnormal), behaviours == NEUTRAL], [ABNORMAL, NORMAL], UNLABELLED),
            labels_per_s=_FPS,
            min_gap_s=13.5 / _FPS,
        )
        for number, behaviours in enumerate(annotation["behavelabels"], 1)
    ]
