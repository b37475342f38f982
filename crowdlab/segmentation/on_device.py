"""The network on a GPU, a batch at a time. All but the graphs and the pinning also runs on a CPU."""

from collections import Counter
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from crowdlab.segmentation import channels
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.segmentation.peaks import Peaks, sparse, split

_USES_BEFORE_CAPTURE = 3
"""Capturing a graph costs several passes, which a shape that comes only once would never repay."""
_KEPT_SHAPES = 16


class DeviceNetwork:
    def __init__(self, weights: Path, device: str, *, is_exact: bool, min_score: float) -> None:
        self._network = PersonNetwork.load(weights).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._device, self._is_exact, self._min_score = device, is_exact, min_score
        self._uses: Counter[tuple[int, ...]] = Counter()
        self._graph = lru_cache(_KEPT_SHAPES)(self._captured)

    @torch.inference_mode()
    def __call__(self, pictures: list[np.ndarray]) -> list[Peaks] | list[np.ndarray]:
        """For RGB pictures of one shape. Only a network with classes sends its whole maps back."""
        # Sizes go up in powers of two, so that a few graphs serve all batches. The spare rows are never read.
        shape = (1 << (len(pictures) - 1).bit_length(), *pictures[0].shape)
        staged = torch.empty(shape, dtype=torch.uint8, pin_memory=self._device == "cuda")
        torch.stack([torch.from_numpy(picture) for picture in pictures], out=staged[: len(pictures)])
        maps = self._maps(staged)[: len(pictures)]
        if "classes" in self._network.settings:
            return list(self._fetched([maps])[0])
        tops = functional.max_pool2d(maps[:, channels.HEAT], 3, stride=1, padding=1)
        return split(*self._fetched(sparse(maps, tops, self._min_score)))

    def _maps(self, staged: torch.Tensor) -> torch.Tensor:
        self._uses[shape := tuple(staged.shape)] += 1
        if self._device != "cuda" or self._uses[shape] <= _USES_BEFORE_CAPTURE:
            return self._forward(staged.to(self._device, non_blocking=True))
        graph, pictures, maps = self._graph(shape)
        pictures.copy_(staged, non_blocking=True)
        graph.replay()
        return maps

    def _forward(self, pictures: torch.Tensor) -> torch.Tensor:
        # Autocast's cache cannot be captured. TF32 would round an exact network's products to ten bits.
        with (
            torch.autocast(self._device, torch.float16, enabled=not self._is_exact, cache_enabled=False),
            torch.backends.cudnn.flags(enabled=True, allow_tf32=not self._is_exact),
        ):
            return self._network(pictures).float()

    def _captured(self, shape: tuple[int, ...]) -> tuple[torch.cuda.CUDAGraph, torch.Tensor, torch.Tensor]:
        """A graph, with the tensors that it reads and writes."""
        pictures, graph = torch.zeros(shape, dtype=torch.uint8, device="cuda"), torch.cuda.CUDAGraph()
        (side := torch.cuda.Stream()).wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):  # PyTorch asks for a warm-up off the main stream
            self._forward(pictures)
        torch.cuda.current_stream().wait_stream(side)
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            maps = self._forward(pictures)
        return graph, pictures, maps

    def _fetched(self, tensors: list[torch.Tensor]) -> list[np.ndarray]:
        """A copy that does not block lands in pinned memory, which is scarce, so it is copied on."""
        copies = [tensor.contiguous().to("cpu", non_blocking=True) for tensor in tensors]
        if self._device == "cuda":
            torch.cuda.current_stream().synchronize()
        return [copy.numpy().copy() for copy in copies]
