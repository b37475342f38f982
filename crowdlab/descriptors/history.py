"""Memory measured in seconds, so that descriptors mean the same at any frame rate."""

from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from crowdlab.records import Features

T = TypeVar("T")
_GAP_S = 0.7
_HABIT_LAG_S, _MIN_SEEN_S = 0.7, 0.25
_MIN_ROWS = 3


class Lagged(Generic[T]):
    """Hands values back later. The default lag is one that footage of 2 fps can also supply."""

    def __init__(self, lag_s: float = 0.4) -> None:
        self._lag_s = lag_s
        self._values: deque[tuple[float, T]] = deque()

    def exchange(self, time_s: float, value: T) -> tuple[float, T]:
        """Stores a value. Returns the latest one that is old enough (else the oldest), after its age."""
        self._values.append((time_s, value))
        while len(self._values) > 1 and time_s - self._values[1][0] >= 0.95 * self._lag_s:
            self._values.popleft()
        then_s, earlier = self._values[0]
        return max(time_s - then_s, self._lag_s), earlier


class Habits:
    """Each person's usual level of some quantity: its mean over about `memory_s`, up to a moment ago."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s, self._step_s = memory_s, 0.0
        self._lagged: Lagged[dict[int, float]] = Lagged(_HABIT_LAG_S)
        self._sums: dict[int, tuple[float, float]] = {}
        self._time_s: float | None = None

    def exchange(self, time_s: float, ids: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Stores the values, and returns each person's usual one: NaN for those who are too new to have one."""
        step_s = 0.0 if self._time_s is None else time_s - self._time_s
        usual_step_s, self._step_s, self._time_s = self._step_s, step_s, time_s
        if step_s > max(_GAP_S, 3 * usual_step_s) and usual_step_s:  # one glimpse must not stand for a whole outage
            self._sums, self._lagged, step_s = {}, Lagged(_HABIT_LAG_S), 0.0
        fading = float(np.exp(-step_s / self._memory_s))
        self._sums = {person: (s[0] * fading, s[1] * fading) for person, s in self._sums.items() if s[1] > 0.05}
        for person, value in zip(ids.tolist(), values.tolist(), strict=True):
            total, seen_s = self._sums.get(person, (0.0, 0.0))
            self._sums[person] = total + value * step_s, seen_s + step_s
        levels = {person: total / seen_s for person, (total, seen_s) in self._sums.items() if seen_s >= _MIN_SEEN_S}
        _, usual = self._lagged.exchange(time_s, levels)
        return np.array([usual.get(person, np.nan) for person in ids.tolist()])


class FadingPeak:
    def __init__(self, fading_s: float) -> None:
        if fading_s <= 0:
            raise ValueError("fading_s must be above 0.")
        self._fading_s, self._peak, self._time_s = fading_s, 0.0, -np.inf

    def update(self, time_s: float, value: float) -> float:
        self._peak = max(value, self._peak * float(np.exp((self._time_s - time_s) / self._fading_s)))
        self._time_s = time_s
        return self._peak


class Window:
    """Pools each column over the last `span_s`, or over three rows if that is longer."""

    def __init__(self, span_s: float, pool: Callable[..., Any] = np.median) -> None:
        self._span_s, self._pool = span_s, pool
        self._rows: deque[tuple[float, list[float]]] = deque()

    def pooled(self, time_s: float, row: Features) -> Features:
        self._rows.append((time_s, list(row.values())))
        while len(self._rows) > _MIN_ROWS and time_s - self._rows[0][0] > self._span_s:
            self._rows.popleft()
        return dict(zip(row, self._pool([values for _, values in self._rows], axis=0).tolist(), strict=True))
