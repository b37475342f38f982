"""The little of the network's maps that decoding reads. A GPU sends back no more than this."""

import sys
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from scipy.special import logit

from crowdlab.segmentation import channels

_NEIGHBOURS = np.indices((3, 3)).reshape(2, -1) - 1


@dataclass(frozen=True)
class Peaks:
    mask_logits: np.ndarray
    log_density: np.ndarray
    rows: np.ndarray
    """`(peaks, 9)`: of the cells around each peak of the heat map. The fifth is the peak itself."""
    columns: np.ndarray
    values: np.ndarray
    """`(peaks, 9, channels)`"""

    @classmethod
    def of(cls, maps: np.ndarray, min_score: float) -> "Peaks":
        return split(*sparse(maps[None], cv2.dilate(maps[channels.HEAT], None), min_score))[0]  # type: ignore[call-overload]


def sparse(maps: Any, tops: Any, min_score: float) -> list[Any]:
    """What `split` takes, from a batch of maps in NumPy or PyTorch. `tops` is the most heat within one cell."""
    arrays = np if isinstance(maps, np.ndarray) else sys.modules["torch"]
    heat, neighbours = maps[:, channels.HEAT], arrays.asarray(_NEIGHBOURS, device=maps.device)
    picture, row, column = arrays.where((heat >= float(logit(min(min_score, 1)))) & (heat == tops))
    rows = (row[:, None] + neighbours[0]).clip(0, heat.shape[1] - 1)
    columns = (column[:, None] + neighbours[1]).clip(0, heat.shape[2] - 1)
    values = maps[picture[:, None], :, rows, columns]
    return [maps[:, [channels.MASK, channels.DENSITY]], picture, rows, columns, values]


def split(
    planes: np.ndarray, pictures: np.ndarray, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> list[Peaks]:
    """One for each picture of the batch."""
    owned = (pictures == index for index in range(len(planes)))
    return [Peaks(*two, rows[own], columns[own], values[own]) for two, own in zip(planes, owned, strict=True)]  # type: ignore[call-arg]
