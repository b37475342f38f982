"""Work done ahead of its consumer, on a thread of its own."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_MAX_ITEMS = 16
_MAX_BYTES = 40_000_000


def ahead(items: Iterable[T], bytes_of: Callable[[T], int]) -> Iterator[T]:
    """The same items in the same order, and any error in its turn. None of them may be None."""
    iterator = iter(items)
    pool = ThreadPoolExecutor(1, "crowdlab")
    try:
        pending = deque([pool.submit(next, iterator, None)])
        while (item := pending.popleft().result()) is not None:
            depth = min(_MAX_ITEMS, 1 + _MAX_BYTES // max(1, bytes_of(item)))
            pending.extend(pool.submit(next, iterator, None) for _ in range(depth - len(pending)))
            yield item
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
