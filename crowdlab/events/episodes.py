"""Joins repeated signs of one thing into one event."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from crowdlab.records import Event


class Episodes:
    def __init__(self, bridge_s: float) -> None:
        """Signs with the same key that follow within `bridge_s` are one episode."""
        self._bridge_s = bridge_s
        self.open: dict[Any, Event] = {}

    def note(self, key: Hashable, sign: Event) -> None:
        """An episode keeps its first sign's start and place, and the score and reason of its strongest."""
        first = self.open.setdefault(key, sign)
        strongest = sign if sign.score >= first.score else first
        self.open[key] = replace(first, end_s=sign.end_s, score=strongest.score, reason=strongest.reason)

    def close_before(self, time_s: float, waiting: frozenset[Hashable] = frozenset()) -> None:
        """Ends those whose signs have stopped, except the ones that are `waiting` for someone out of sight."""
        self.open = {k: e for k, e in self.open.items() if k in waiting or time_s - e.end_s <= self._bridge_s + 1e-3}

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self.open.values())
