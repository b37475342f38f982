"""One training process, or the several that torchrun starts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed, nn

from crowdlab.devices import device_for


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    def of(cls, device: str) -> "Team":
        rank, size, local = (int(os.environ.get(name, 0)) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK"))
        return cls(torch.device(f"cuda:{local}" if device_for(device) == "cuda" else "cpu"), rank, max(1, size))

    @property
    def is_leader(self) -> bool:
        """The leader alone writes and prints."""
        return self.rank == 0

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """Waits for every process."""
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
        if self.size > 1:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")
            distributed.barrier()
        try:
            yield
        finally:
            if self.size > 1:
                distributed.destroy_process_group()

    def share(self, network: nn.Module) -> nn.Module:
        """The network, with its gradients averaged over the processes."""
        return nn.parallel.DistributedDataParallel(network) if self.size > 1 else network

    def leaders(self, value: float) -> float:
        """The leader's value, so that all take the same decision."""
        if self.size == 1:
            return value
        distributed.broadcast(shared := torch.tensor(value, dtype=torch.float64, device=self.device), 0)
        return shared.item()
