"""Joins descriptors into one row."""

import math
from collections.abc import Collection, Mapping
from typing import Any, Protocol

import numpy as np

from crowdlab.descriptors.history import Window
from crowdlab.descriptors.past import Past
from crowdlab.errors import InputError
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
        columns = [column for name, member in members.items() for column in _meanings_of(name, member)]
        if twice := [column for column in columns if columns.count(column) > 1]:
            raise ValueError(f"two of them have a column named {twice[0]}.")
        self._members, self._window, self._past = members, Window(window_s, _POOLINGS[pooling]), past
        self._view: Any = None

    @property
    def meanings(self) -> dict[str, str]:
        return self._with_past({name: words for m in self._members.values() for name, words in m.meanings.items()})

    def keep_only(self, columns: Collection[str]) -> None:
        """Drops the members that give none of these. Call it before the first row."""
        self._members = {n: m for n, m in self._members.items() if self._with_past(m.meanings).keys() & columns}

    def describe(self, view: Any) -> Features:
        self._view = view
        latest: Features = {}
        for name, member in self._members.items():
            latest |= _checked(name, member, member.describe(view), view.time_s)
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

    def _with_past(self, meanings: Mapping[str, str]) -> dict[str, str]:
        return {**meanings, **(self._past.meanings_of(meanings) if self._past else {})}


def _meanings_of(name: str, member: Descriptor) -> Mapping[str, str]:
    if not isinstance(getattr(member, "meanings", None), Mapping) or not hasattr(member, "describe"):
        raise ValueError(f"{name} needs `meanings`, a dict from each column's name to its words, and describe(view).")
    return member.meanings


def _checked(name: str, member: Descriptor, row: Features, time_s: float) -> Features:
    if not isinstance(row, Mapping) or row.keys() != member.meanings.keys():
        raise InputError(f"The descriptor {name} must return a dict of {', '.join(member.meanings)}, not {row!r}.")
    if not math.isfinite(sum(row.values())):
        raise InputError(
            f"The descriptor {name} gave {row} at {time_s:.2f} s; give 0 where there is nothing to measure."
        )
    return row
