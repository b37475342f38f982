"""Joins descriptors into one row."""

from collections import deque
from collections.abc import Mapping
from typing import Protocol

import numpy as np

from crowdlab.records import CrowdView, Features

_MIN_ROWS = 3


class Descriptor(Protocol):
    @property
    def meanings(self) -> Mapping[str, str]:
        """Each column's name, and the words that an alarm's reason uses for it. Higher means more agitated."""

    def describe(self, view: CrowdView) -> Features: ...


class DescriptorBank:
    """Each column is its median over `window_s` or three rows, which removes the spikes of cuts and mismatches."""

    def __init__(self, members: Mapping[str, Descriptor], window_s: float) -> None:
        self._members, self._window_s = list(members.values()), window_s
        self.meanings = {name: words for member in self._members for name, words in member.meanings.items()}
        self._rows: deque[tuple[float, list[float]]] = deque()

    def describe(self, view: CrowdView) -> Features:
        row = {name: value for member in self._members for name, value in member.describe(view).items()}
        self._rows.append((view.time_s, list(row.values())))
        while len(self._rows) > _MIN_ROWS and view.time_s - self._rows[0][0] > self._window_s:
            self._rows.popleft()
        return dict(zip(row, np.median([values for _, values in self._rows], axis=0).tolist(), strict=True))
