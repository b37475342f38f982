"""Chooses the shape of the network's sheets. Waste costs time, and so does each change of shape."""

import math
from dataclasses import replace

import numpy as np

from crowdlab.geometry.sheets import Sheet, area_of

_WIDTH_STEP, _HEIGHT_STEP, _MIN_WIDTH, _MIN_HEIGHT = 8, 2, 16, 4
_RESHAPING_COST = 400
"""A sheet shrinks once it has wasted this many tiles."""


class SheetPlanner:
    def __init__(self) -> None:
        self._width = self._height = self._wasted = 0

    def plan(self, patches: np.ndarray) -> Sheet:
        """The sheet's sides are even."""
        widest = int((patches[:, 2] - patches[:, 0]).max())
        width = _rounded_up(max(_MIN_WIDTH, widest, math.isqrt(area_of(patches)) - _WIDTH_STEP), _WIDTH_STEP)
        snug = Sheet.packed(patches, width)
        height = _rounded_up(max(_MIN_HEIGHT, snug.height), _HEIGHT_STEP)
        spare = self._width * self._height - width * height
        self._wasted = self._wasted + spare if spare > 0 else 0
        if self._wasted < _RESHAPING_COST and widest <= self._width:
            kept = snug if width == self._width else Sheet.packed(patches, self._width)
            if kept.height <= self._height:
                return replace(kept, height=self._height)
        self._width, self._height, self._wasted = width, height, 0
        return replace(snug, height=height)


def _rounded_up(value: int, step: int) -> int:
    return -(-value // step) * step
