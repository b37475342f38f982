"""Time spent per stage."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += perf_counter() - start

    def timing(self, stage: str, items: Iterable[T]) -> Iterator[T]:
        """The same items, with the wait for each charged to `stage`."""
        start = perf_counter()
        for item in items:
            self.seconds[stage] += perf_counter() - start
            yield item
            start = perf_counter()
