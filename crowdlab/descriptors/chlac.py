"""Cubic higher-order local autocorrelation (Kobayashi and Otsu 2004) of binarised frame differences."""

import itertools
from collections import deque
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from crowdlab.geometry.resizing import small_grey
from crowdlab.records import Features

_CUBE = list(itertools.product((-1, 0, 1), repeat=3))
"""Offsets in time, row and column."""
_CENTRE = _CUBE.index((0, 0, 0))


def _shape(pair: tuple[int, ...], flip: int = 1) -> tuple[int, ...]:
    """The centre and two more cells, whatever their shift. A `flip` of -1 exchanges left and right."""
    cells = np.unique([_CUBE[cell] for cell in (_CENTRE, *pair)] * np.array([1, 1, flip]), axis=0)
    return len(cells), *(cells - cells[0]).flat


_PAIRS = {_shape(pair): pair for pair in itertools.combinations_with_replacement(range(len(_CUBE)), 2)}
_SHAPES = sorted(_PAIRS)
MASKS = np.array([_PAIRS[shape] for shape in _SHAPES])
"""The 251 shapes of one, two and three cells, in that order."""
MIRRORED = np.array([_SHAPES.index(_shape(_PAIRS[shape], -1)) for shape in _SHAPES])
"""A row's columns in this order are those of the same motion in a mirror."""


def shifted_bits(moved: np.ndarray, spacing_px: int) -> np.ndarray:
    """The nine shifts of a Boolean picture, 64 pixels to a word. It is padded, so that no shift loses a pixel."""
    padded, (rows, columns) = np.pad(moved, 2 * spacing_px), np.add(moved.shape, 2 * spacing_px)
    starts = (0, spacing_px, 2 * spacing_px)
    bits = np.packbits(
        np.reshape([padded[y : y + rows, x : x + columns] for y in starts for x in starts], (9, -1)), axis=1
    )
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)


def autocorrelations(cube: np.ndarray) -> np.ndarray:
    """Equation 2: how often each mask is filled, given the `shifted_bits` of three successive differences."""
    cube = cube[:, cube[_CENTRE] != 0]
    cube &= cube[_CENTRE]
    return np.bitwise_count(cube[MASKS[:, 0]] & cube[MASKS[:, 1]]).sum(axis=1)


@dataclass
class Chlac:
    """Counts per thousand pixels. Those of movers who do not touch add up."""

    max_area_px: int
    min_difference: float
    """In grey levels."""
    spacing_px: int
    """Between the cells of a mask."""

    def __post_init__(self) -> None:
        if self.spacing_px not in range(1, 65) or not self.max_area_px:
            raise ValueError("spacing_px must be a whole number from 1 to 64, and max_area_px above 0.")
        self.meanings = {f"chlac.{n:03d}": f"the amount of motion in CHLAC pattern {n}" for n in range(len(MASKS))}
        self._grey: np.ndarray = np.zeros(0, np.uint8)
        self._differences: deque[np.ndarray] = deque(maxlen=3)

    def describe(self, view: Any) -> Features:
        """`view` has an `image`. Rows are 0 until there have been four."""
        if view.image is not None:
            earlier, self._grey = self._grey, small_grey(view.image, self.max_area_px)
            if earlier.shape == self._grey.shape:
                moved = cv2.absdiff(earlier, self._grey) > self.min_difference
                self._differences.append(shifted_bits(moved, int(self.spacing_px)))
            else:
                self._differences.clear()
        if len(self._differences) < 3:
            return dict.fromkeys(self.meanings, 0.0)
        counts = autocorrelations(np.concatenate(self._differences)) * 1000 / self._grey.size
        return dict(zip(self.meanings, counts.tolist(), strict=True))
