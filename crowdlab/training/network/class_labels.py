"""Training crops and loss for a network with any number of classes."""

import cv2
import numpy as np
import torch
from torch.nn import functional
from torch.utils.data import Dataset

from crowdlab.segmentation.channels import STRIDE_PX


class ClassCrops(Dataset[dict[str, np.ndarray]]):
    """From BGR pictures with a class index per pixel. Indices from `classes` up are unlabelled."""

    def __init__(self, pictures: list[tuple[np.ndarray, np.ndarray]], classes: int, side_px: int, seed: int) -> None:
        self._pictures, self._side_px, self._seed = pictures, side_px, seed
        pixels = sum(np.bincount(labels.ravel(), minlength=256)[:classes] for _, labels in pictures)
        # ENet's weights (Paszke et al. 2016): rare classes count more, within bounds.
        weights = 1 / np.log(1.1 + pixels / np.sum(pixels))
        self._weighted_one_hot = (np.eye(256, classes) * weights / weights.mean()).astype(np.float32)

    def __getitem__(self, index: int) -> dict[str, np.ndarray]:
        rng = np.random.default_rng([self._seed, index])
        image, labels = self._pictures[rng.integers(len(self._pictures))]
        size = np.array(labels.shape[::-1])
        scale = np.exp(rng.uniform(-0.3, 0.5))
        reach = np.minimum(self._side_px / scale, size) / 2
        linear = np.diag([scale * rng.choice([-1, 1]), scale])
        affine = np.column_stack([linear, self._side_px / 2 - linear @ rng.uniform(reach, size - reach)])
        side, cells = (self._side_px,) * 2, self._side_px // STRIDE_PX
        image = cv2.convertScaleAbs(cv2.warpAffine(image, affine, side), alpha=rng.uniform(0.7, 1.3))
        labels = cv2.warpAffine(labels, affine, side, flags=cv2.INTER_NEAREST, borderValue=(255,))
        shares = self._weighted_one_hot[labels[1::2, 1::2]].reshape(cells, 2, cells, 2, -1).mean(axis=(1, 3))
        return {"image": cv2.cvtColor(image, cv2.COLOR_BGR2RGB), "classes": shares.transpose(2, 0, 1)}


def class_losses(maps: torch.Tensor, targets: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {"classes": 4 * functional.cross_entropy(maps, targets["classes"])}
