"""One network on the GPU for several worker processes, each of which analyses a video of its own."""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing.managers import BaseManager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from crowdlab.segmentation.batching import Batcher
from crowdlab.segmentation.peaks import Peaks


class NetworkHost:
    """Whoever asks for the same network shares it, and its batches."""

    def __init__(self, device: str) -> None:
        self._device, self._loading = device, Lock()
        self._network = lru_cache(maxsize=4)(self._loaded)

    def look(self, weights: Path, digest: str, is_exact: bool, min_score: float, picture: np.ndarray) -> Any:
        with self._loading:
            network = self._network(weights, digest, is_exact, min_score)
        return network(picture)

    def _loaded(self, weights: Path, digest: str, is_exact: bool, min_score: float) -> Batcher[Peaks | np.ndarray]:
        """`digest` tells a retrained file from the one that it replaced."""
        from crowdlab.segmentation.on_device import DeviceNetwork

        return Batcher(DeviceNetwork(weights, self._device, is_exact=is_exact, min_score=min_score))


class _Manager(BaseManager):
    pass


_Manager.register("NetworkHost", NetworkHost)


@contextmanager
def host_process(device: str) -> Iterator[NetworkHost]:
    """A stand-in that can be sent to workers. It talks over a local socket or pipe, with a thread for each worker."""
    with _Manager(ctx=multiprocessing.get_context("spawn")) as manager:
        yield manager.NetworkHost(device)  # type: ignore[attr-defined]
