"""Joins descriptors into one row."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from crowdlab.descriptors.history import Window
from crowdlab.descriptors.past import Past
from crowdlab.geometry.sketch import Sketch
from crowdlab.records import Features

_POOLINGS: dict[str, Any] = {"median": np.median, "mean": np.mean}


class Descriptor(Protocol):
    @property
    def meanings(self) -> Mapping[str, str]:
        """Each column's name, and the words that an alarm's reason uses for it."""

    def describe(self, view: Any) -> Features:
        """`view` is whatever the observer gives."""


class DescriptorBank:
    """Each column is pooled over `window_s` or three rows. A median removes the spikes of cuts and mismatches."""

    def __init__(
        self, members: Mapping[str, Descriptor], window_s: float, pooling: str = "median", past: Past | None = None
    ) -> None:
        if pooling not in _POOLINGS:
            raise ValueError(f"pooling must be {' or '.join(_POOLINGS)}.")
        self._members, self._window, self._past = members, Window(window_s, _POOLINGS[pooling]), past
        self.meanings = {name: words for member in members.values() for name, words in member.meanings.items()}
        self.meanings |= past.meanings_of(self.meanings) if past else {}
        self._view: Any = None

    def describe(self, view: Any) -> Features:
        self._view = view
        latest = {name: value for member in self._members.values() for name, value in member.describe(view).items()}
        row = self._window.pooled(view.time_s, latest)
        return row | self._past.describe(view.time_s, latest, row) if self._past else row

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """One picture from each member that can draw, on the picture that it read."""
        drawings = {}
        for name, member in self._members.items():
            if hasattr(member, "draw"):
                member.draw(sketch := Sketch(self._view.image))
                drawings[name] = sketch.image
        return drawings
