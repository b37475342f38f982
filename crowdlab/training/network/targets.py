"""What the network should output for a picture, and the loss for missing it."""

import cv2
import numpy as np
import torch
from torch.nn import functional

from crowdlab.segmentation import channels
from crowdlab.training.network.pictures import Picture, Pixel

_DENSITY_BLOCK_CELLS = 4


def sample_of(picture: Picture) -> dict[str, np.ndarray]:
    return {"image": cv2.cvtColor(picture.image, cv2.COLOR_BGR2RGB), **targets_of(picture)}


def targets_of(picture: Picture) -> dict[str, np.ndarray]:
    rows, columns = (side // channels.STRIDE_PX for side in picture.pixels.shape)

    def share_of(*kinds: Pixel) -> np.ndarray:
        table = np.isin(np.arange(256), kinds).astype(np.float32)
        return cv2.resize(cv2.LUT(picture.pixels, table), (columns, rows), interpolation=cv2.INTER_AREA)

    heat, density = np.zeros((2, rows, columns), np.float32)
    box, box_weight = np.zeros((2, rows, columns, 4), np.float32)
    if len(picture.heads):
        size = (picture.boxes[:, 2:] - picture.boxes[:, :2]).clip(1)
        body_px = np.maximum(size[:, 1], 1.5 * size[:, 0])
        sigma = (0.045 * body_px / channels.STRIDE_PX).clip(0.7, 4)[:, None]
        # Centred on a cell, so that every head has a peak of exactly 1.
        cell = np.floor(picture.heads / channels.STRIDE_PX)
        across = np.exp(-0.5 * ((np.arange(columns) - cell[:, :1]) / sigma) ** 2).astype(np.float32)
        down = np.exp(-0.5 * ((np.arange(rows) - cell[:, 1:]) / sigma) ** 2).astype(np.float32)
        across[across < 1e-4], down[down < 1e-4] = 0, 0  # denormal numbers are slow
        blobs = down[:, :, None] * across[:, None, :]
        heat = blobs.max(axis=0)
        volume = 2 * np.pi * sigma**2
        density = ((down / volume).T @ across).astype(np.float32)

        row, column = np.nonzero(heat > 0.3)
        owner = blobs[:, row, column].argmax(axis=0)
        points_px = (np.column_stack([column, row]) + 0.5) * channels.STRIDE_PX
        box[row, column] = channels.encode_boxes(picture.boxes[owner], points_px)
        # Each term is weighted by what its error costs in overlap.
        offset_weight = channels.OFFSET_UNIT_PX / body_px.clip(30)
        cost = np.column_stack([3 * offset_weight, 2 * offset_weight, np.full((len(size), 2), (0.7, 1.3))])
        weight = cost * picture.box_trust[:, [0, 0, 0, 1]] / volume
        box_weight[row, column] = weight[owner] * heat[row, column, None]
    return {
        "person": share_of(Pixel.PERSON, Pixel.UNCOUNTED_PERSON),
        "background": share_of(Pixel.BACKGROUND),
        "counted": 1 - share_of(Pixel.UNLABELLED, Pixel.UNCOUNTED_PERSON),
        "heat": heat,
        "density": density,
        "box": box.transpose(2, 0, 1),
        "box_weight": box_weight.transpose(2, 0, 1),
    }


def losses(maps: torch.Tensor, targets: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Weighted terms that add up to the training loss."""
    is_peak = targets["heat"] == 1
    # A crop weighs as the root of its head count, or a few packed crops would drown the rest.
    crop_weight = (is_peak.sum(dim=(1, 2), keepdim=True) + 4.0).rsqrt()
    crop_weight = crop_weight / (crop_weight * is_peak).sum().clamp(min=1)
    box_error = (maps[:, channels.BOX] - targets["box"]).abs() * targets["box_weight"]
    return {
        "mask": 3.0 * _mask_loss(maps[:, channels.MASK], targets["person"], targets["background"]),
        "heat": (_focal_loss(maps[:, channels.HEAT], targets["heat"], targets["counted"]) * crop_weight).sum(),
        "density": 0.4
        * (_count_loss(maps[:, channels.DENSITY], targets["density"], targets["counted"]) * crop_weight).sum(),
        "box": 2.5 * (box_error.sum(dim=1) * crop_weight).sum(),
    }


def _mask_loss(logits: torch.Tensor, person: torch.Tensor, background: torch.Tensor) -> torch.Tensor:
    """Cross entropy plus soft Jaccard distance, over the pixels that are known."""
    entropy = (person * functional.softplus(-logits) + background * functional.softplus(logits)).mean()
    chance = logits.sigmoid()
    return 2 * entropy + 0.5 * (1 - (chance * person).sum() / ((person + chance * background).sum() + 1))


def _focal_loss(logits: torch.Tensor, heat: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    """CenterNet's loss (Zhou et al. 2019), which forgives near misses."""
    chance = logits.sigmoid()
    missed = (1 - chance) ** 2 * functional.softplus(-logits)
    invented = (1 - heat) ** 4 * chance**2 * functional.softplus(logits) * counted
    return torch.where(heat == 1, missed, invented)


def _count_loss(log_density: torch.Tensor, density: torch.Tensor, counted: torch.Tensor) -> torch.Tensor:
    """Poisson deviance of block counts: unlike an absolute error, its optimum is unbiased."""
    predicted, actual = (
        functional.avg_pool2d(cells * counted, _DENSITY_BLOCK_CELLS, divisor_override=1) + 1e-6
        for cells in (log_density.clamp(max=2).exp(), density)
    )
    return predicted - actual + actual * (actual / predicted).log()
