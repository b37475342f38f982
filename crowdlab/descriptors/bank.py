"""Joins descriptors into one row."""

from collections import deque
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from crowdlab.geometry.sketch import Sketch
from crowdlab.records import Features

_POOLINGS = {"median": np.median, "mean": np.mean}
_MIN_ROWS = 3


class Descriptor(Protocol):
    @property
    def meanings(self) -> Mapping[str, str]:
        """Each column's name, and the words that an alarm's reason uses for it."""

    def describe(self, view: Any) -> Features:
        """`view` is whatever the observer gives."""


class DescriptorBank:
    """Each column is pooled over `window_s` or three rows. A median removes the spikes of cuts and mismatches."""

    def __init__(self, members: Mapping[str, Descriptor], window_s: float, pooling: str = "median") -> None:
        if pooling not in _POOLINGS:
            raise ValueError(f"pooling must be {' or '.join(_POOLINGS)}.")
        self._members, self._window_s, self._pool = members, window_s, _POOLINGS[pooling]
        self.meanings = {name: words for member in members.values() for name, words in member.meanings.items()}
        self._rows: deque[tuple[float, list[float]]] = deque()
        self._view: Any = None

    def describe(self, view: Any) -> Features:
        self._view = view
        row = {name: value for member in self._members.values() for name, value in member.describe(view).items()}
        self._rows.append((view.time_s, list(row.values())))
        while len(self._rows) > _MIN_ROWS and view.time_s - self._rows[0][0] > self._window_s:
            self._rows.popleft()
        return dict(zip(row, self._pool([values for _, values in self._rows], axis=0).tolist(), strict=True))  # type: ignore[operator]

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """One picture from each member that can draw, on the picture that it read."""
        drawings = {}
        for name, member in self._members.items():
            if hasattr(member, "draw"):
                member.draw(sketch := Sketch(self._view.image))
                drawings[name] = sketch.image
        return drawings
