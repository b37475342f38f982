"""Independent jobs, spread over the cores."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import cv2
from joblib import Parallel, cpu_count, delayed

from crowdlab.outputs.terminal import progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_WORKERS = 4
"""Unless more are asked for: each holds a network, and perhaps a share of one GPU."""


def worker_count(workers: int | None) -> int:
    return workers or min(cpu_count(), _MOST_WORKERS)


def in_parallel(job: Callable[[Item], Result], items: Sequence[Item], workers: int | None, title: str) -> list[Result]:
    """The results, in the order of the items."""
    with progress_bar() as progress:
        return list(progress.track(results_of(job, items, workers), len(items), description=title))


def results_of(
    job: Callable[[Item], Result], items: Sequence[Item], workers: int | None, *, in_order: bool = True
) -> Iterator[Result]:
    count = max(1, min(worker_count(workers), len(items)))
    pool = Parallel(count, return_as="generator" if in_order else "generator_unordered", batch_size=1)
    return pool(delayed(_run)(job, item, count, os.getpid()) for item in items)


def _run(job: Callable[[Item], Result], item: Item, workers: int, parent_id: int) -> Result:
    if workers > 1:  # joblib shares the cores out for every library but this one
        cv2.setNumThreads(max(1, cpu_count() // workers))
    if os.getpid() != parent_id:
        _end_with_parent(os.getppid())
    return job(item)


@cache
def _end_with_parent(parent_id: int) -> None:
    """A worker whose command was killed would go on, and hold the folder that the user wants to resume."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
