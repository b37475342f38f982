"""Memory measured in seconds, so that descriptors mean the same at any frame rate."""

from collections import deque
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")

LAG_S = 0.4
"""Changes are measured across about this long, which footage of 2 fps can also supply."""


class Lagged(Generic[T]):
    def __init__(self) -> None:
        self._values: deque[tuple[float, T]] = deque()

    def exchange(self, time_s: float, value: T) -> tuple[float, T]:
        """Stores a value. Returns the age of the latest one that is `LAG_S` old (else of the oldest), and that one."""
        self._values.append((time_s, value))
        while len(self._values) > 1 and time_s - self._values[1][0] >= 0.95 * LAG_S:
            self._values.popleft()
        then_s, earlier = self._values[0]
        return max(time_s - then_s, LAG_S), earlier


class Usual:
    """A quantity's recent level in this scene. It starts at a prior, and forgets within about `memory_s`."""

    def __init__(self, prior: float, memory_s: float = 8.0) -> None:
        self._level, self._memory_s = prior, memory_s
        self._weight_s = 1.0
        self._time_s: float | None = None

    def exchange(self, time_s: float, value: float | None) -> float:
        """The level so far; `value`, unless None, then counts toward it."""
        level = self._level
        step_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        if value is not None:
            self._weight_s = self._weight_s * np.exp(-step_s / self._memory_s) + step_s
            self._level += (value - level) * step_s / self._weight_s
        return level
