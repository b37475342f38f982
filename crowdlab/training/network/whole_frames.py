"""Training samples that are whole frames, for a network that will count on the same camera.

The network pools over its whole input, so crops around people teach it other statistics than a frame has. A frame's
total is also what it is scored on.
"""

import cv2
import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import Dataset

from crowdlab.segmentation import channels
from crowdlab.training.network.degrading import degrade
from crowdlab.training.network.pictures import USUAL_HEIGHT_PX, Picture
from crowdlab.training.network.targets import losses, sample_of

_SCALE_SPREAD, _SHIFT_PX, _DEGRADE_CHANCE = 0.05, 16, 0.25
_BLOCKS_CELLS = (16, 48)


class WholeFrames(Dataset[dict[str, np.ndarray]]):
    """Of pictures of one size. Sample number `index` depends on the seed and the index alone."""

    def __init__(self, pictures: list[Picture], seed: int) -> None:
        self._pictures, self._seed = pictures, seed

    def __getitem__(self, index: int) -> dict[str, np.ndarray]:
        rng = np.random.default_rng([self._seed, index])
        picture = self._pictures[rng.integers(len(self._pictures))]
        size_px = np.array(picture.pixels.shape[::-1])
        scales = np.exp(rng.normal(0, _SCALE_SPREAD, 2)) * (rng.choice([-1, 1]), 1)
        shift_px = (1 - scales) * size_px / 2 + rng.uniform(-_SHIFT_PX, _SHIFT_PX, 2)
        # OpenCV counts from pixel centres, and labels from pixel corners.
        affine = np.column_stack([np.diag(scales), shift_px + scales / 2 - 0.5])
        corners = picture.boxes.reshape(-1, 2, 2) * scales + shift_px
        moved = Picture(
            cv2.warpAffine(picture.image, affine, size_px.tolist()),
            cv2.warpAffine(picture.pixels, affine, size_px.tolist(), flags=cv2.INTER_NEAREST),
            picture.heads * scales + shift_px,
            np.hstack([corners.min(axis=1), corners.max(axis=1)]),
            picture.box_trust,
        )
        moved.drop_people_outside()
        if rng.random() < _DEGRADE_CHANCE:
            moved.image = degrade(moved.image, USUAL_HEIGHT_PX, rng)
        return sample_of(moved)


def counting_losses(maps: torch.Tensor, targets: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """The usual terms, and the miscount per person in blocks of two sizes and in the whole frame."""
    surplus = (maps[:, channels.DENSITY].clamp(max=2).exp() - targets["density"]) * targets["counted"]
    blocks = (functional.avg_pool2d(surplus, side, ceil_mode=True, divisor_override=1) for side in _BLOCKS_CELLS)
    miscount = surplus.sum(dim=(1, 2)).abs().sum() + sum(block.abs().sum() for block in blocks)
    return losses(maps, targets) | {"count": miscount / targets["density"].sum().clamp(min=1)}
