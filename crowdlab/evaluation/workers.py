"""Independent jobs, spread over the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import cv2
from joblib import Parallel, cpu_count, delayed, parallel_config

from crowdlab.interruptions import end_with_parent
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
    # Left to itself, joblib would give each worker all the threads that the environment allows this process.
    with parallel_config("loky", inner_max_num_threads=(cores := max(1, cpu_count() // count))):
        pool = Parallel(count, return_as="generator" if in_order else "generator_unordered", batch_size=1)
        return pool(delayed(_run)(job, item, cores, os.getpid(), Path.cwd()) for item in items)


def _run(job: Callable[[Item], Result], item: Item, cores: int, parent_id: int, folder: Path) -> Result:
    if os.getpid() != parent_id:
        cv2.setNumThreads(cores)  # joblib shares the cores out for every library but this one
        end_with_parent()
        os.chdir(folder)  # a worker outlives the call that started it
    return job(item)
