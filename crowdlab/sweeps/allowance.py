"""The cores and the GPU that a job may use, and no other job does."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from joblib import cpu_count

from crowdlab.devices import device_for

_GPUS = "CUDA_VISIBLE_DEVICES"
_CORES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "LOKY_MAX_CPU_COUNT")
"""The last also caps the job's own workers and data loaders."""


@dataclass(frozen=True)
class ClusterAllowance:
    """A scheduler has set these aside."""

    cores: int | None
    has_gpu: bool

    @contextmanager
    def taken(self) -> Iterator[dict[str, str]]:
        """As environment variables. A job that was given no GPU sees none."""
        yield _limits(self.cores or 1, os.environ.get(_GPUS, "") if self.has_gpu else "")


@dataclass(frozen=True)
class LocalAllowance:
    """This machine, divided into slots. A lock on each is freed even if its job is killed."""

    cores: int
    gpu_by_slot: list[str]
    locks: Path

    @classmethod
    def of(cls, jobs: int, cores: int | None, device: str, jobs_per_gpu: int, locks: Path) -> "LocalAllowance":
        """For at most `jobs` at once. Without `cores`, they share all out."""
        gpus = _visible_gpus(device)
        slots = max(1, min(jobs, cpu_count() // cores if cores else jobs, len(gpus) * jobs_per_gpu or jobs))
        by_slot = [gpus[slot % len(gpus)] if gpus else "" for slot in range(slots)]
        return cls(cores or max(1, cpu_count() // slots), by_slot, locks)

    @contextmanager
    def taken(self) -> Iterator[dict[str, str]]:
        lock, gpu = self._free_slot()
        try:
            yield _limits(self.cores, gpu)
        finally:
            lock.release()

    def _free_slot(self) -> tuple[FileLock, str]:
        while True:
            for slot, gpu in enumerate(self.gpu_by_slot):
                with suppress(Timeout):
                    (lock := FileLock(self.locks / f"{slot}.lock")).acquire(timeout=0)
                    return lock, gpu
            time.sleep(0.2)


def _limits(cores: float, gpus: str) -> dict[str, str]:
    return dict.fromkeys(_CORES, str(max(1, int(cores)))) | {_GPUS: gpus}


def _visible_gpus(device: str) -> list[str]:
    if device_for(device) == "cpu":
        return []
    import torch

    count = torch.cuda.device_count()
    return os.environ[_GPUS].split(",")[:count] if _GPUS in os.environ else list(map(str, range(count)))
