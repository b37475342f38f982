"""The Mall data set (Chen, Loy, Gong and Xiang 2012)."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from crowdlab.video.frame_folder import FrameFolder

TRAIN, TEST = slice(0, 800), slice(800, 2000)


def frames(data_root: Path) -> FrameFolder:
    return FrameFolder(data_root / "mall/mall_dataset/frames", fps=2.0)


def counts(data_root: Path) -> np.ndarray:
    return loadmat(data_root / "mall/mall_dataset/mall_gt.mat")["count"].ravel().astype(float)
