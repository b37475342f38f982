"""The training loop: resumable, within a time budget, with averaged weights."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from joblib import cpu_count
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from crowdlab.errors import InputError
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.segmentation.precision import quickest_precision
from crowdlab.storage.atomic import replacing
from crowdlab.training.network import targets
from crowdlab.training.network.processes import Team

_CHECKPOINT_S = 20.0
_MOST_LOADERS = 12

Samples = Dataset[dict[str, np.ndarray]]
Losses = Callable[[torch.Tensor, dict[str, torch.Tensor]], dict[str, torch.Tensor]]


@dataclass(frozen=True)
class Schedule:
    """Warm up, hold, then fall linearly: a run can be lengthened for as long as it holds."""

    steps: int
    batch_size: int = 12
    learning_rate: float = 2e-3
    warm_up_steps: int = 200
    falling_share: float = 0.6
    minutes: float = math.inf
    """A run that falls behind this budget follows the clock, so that its rate has fallen when time is up."""
    losses: Losses = targets.losses
    keeps_statistics: bool = False
    """Whether batch normalisation stays as it was trained, which a batch of one picture needs."""

    def progress(self, step: int, elapsed_s: float) -> float:
        return max(step / self.steps, elapsed_s / (60 * self.minutes))

    def rate_at(self, step: int, progress: float) -> float:
        return self.learning_rate * min((step + 1) / self.warm_up_steps, 1.0, (1 - progress) / self.falling_share)


@dataclass(frozen=True)
class Step:
    number: int
    progress: float
    """From 0 to 1."""
    learning_rate: float
    losses: dict[str, float]


def fit(network: PersonNetwork, samples: Samples, schedule: Schedule, checkpoint: Path, team: Team) -> Iterator[Step]:
    """Trains while it is iterated, going on from the checkpoint if there is one. It leaves the result in `network`."""
    network.to(team.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    network.train(not schedule.keeps_statistics)
    if team.device.type == "cpu":
        _freeze_costly_layers(network)
    optimiser, precision = _optimiser(network), quickest_precision(team.device)
    scaler = torch.GradScaler(team.device.type, enabled=precision == torch.float16)
    average = AveragedModel(network, multi_avg_fn=_moving_average, use_buffers=True)
    parts: dict[str, Any] = {"network": network, "optimiser": optimiser, "scaler": scaler, "average": average}
    step, elapsed_s = _restore(checkpoint, parts, team.device)
    shared, progress = team.share(network), schedule.progress(step, elapsed_s)
    origin_s, saved_s = None, elapsed_s
    for batch in _batches(samples, schedule, step, team) if progress < 1 else ():
        origin_s = origin_s or perf_counter() - elapsed_s
        rate = schedule.rate_at(step, progress)
        for group in optimiser.param_groups:
            group["lr"] = rate * group["rate_share"]
        batch = {name: values.to(team.device, non_blocking=True) for name, values in batch.items()}
        with torch.autocast(team.device.type, precision, enabled=precision != torch.float32):
            maps = shared(batch["image"])
        terms = schedule.losses(maps.float().contiguous(), batch)
        values = torch.stack(list(terms.values()))
        if not values.isfinite().all():
            raise InputError(f"Training diverged at step {step + 1}; start again with a lower learning_rate.")
        optimiser.zero_grad()
        scaler.scale(values.sum()).backward()
        scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        scaler.step(optimiser)
        scaler.update()

        step, elapsed_s = step + 1, team.leaders(perf_counter() - origin_s)
        progress = min(1.0, schedule.progress(step, elapsed_s))
        if step % 4 == 0 or progress == 1:
            average.update_parameters(network)
        if team.is_leader and (elapsed_s - saved_s > _CHECKPOINT_S or progress == 1):
            state = {name: part.state_dict() for name, part in parts.items()}
            with replacing(checkpoint) as scratch, scratch.open("wb") as file:
                torch.save(state | {"step": step, "elapsed_s": (saved_s := elapsed_s)}, file)
        yield Step(step, progress, rate, dict(zip(terms, values.tolist(), strict=True)))
        if progress == 1:
            break
    network.load_state_dict(average.module.state_dict())


def _restore(checkpoint: Path, parts: dict[str, Any], device: torch.device) -> tuple[int, float]:
    """The steps and the seconds spent so far."""
    if not checkpoint.exists():
        return 0, 0.0
    state = torch.load(checkpoint, device, weights_only=True)
    for name, part in parts.items():
        part.load_state_dict(state[name])
    return state["step"], state["elapsed_s"]


def _batches(samples: Samples, schedule: Schedule, first_step: int, team: Team) -> DataLoader[Any]:
    per_step = schedule.batch_size * team.size
    indices = range(first_step * per_step + team.rank, schedule.steps * per_step, team.size)
    on_gpu = team.device.type == "cuda"
    # On a CPU the network needs the cores more.
    loaders = min(_MOST_LOADERS, cpu_count() // team.size // (1 if on_gpu else 4))
    return DataLoader(samples, schedule.batch_size, sampler=indices, num_workers=loaders, pin_memory=on_gpu)


def _moving_average(averaged: Any, latest: Any, updates: Any) -> None:
    """Its memory grows with the run, so that a short one is not held back by its start."""
    get_ema_multi_avg_fn(min(0.99, float(updates / (updates + 7))))(averaged, latest, updates)


def _freeze_costly_layers(network: PersonNetwork) -> None:
    """On a CPU, these gradients take over half of each step, and ImageNet's values serve well."""
    model: Any = getattr(network.encoder, "model", None)
    if all(hasattr(model, name) for name in ("conv_stem", "bn1", "blocks")):  # timm's MobileNets and their kin
        for layer in (model.conv_stem, model.bn1, *model.blocks[:2]):
            layer.eval().requires_grad_(False)
    for layer in network.encoder.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1 and (layer.kernel_size[0] > 3 or layer.stride[0] > 1):
            layer.requires_grad_(False)
            if layer.stride[0] > 1:
                layer.forward = partial(_in_float32, layer.forward)  # type: ignore[method-assign]


def _in_float32(forward: Callable[[torch.Tensor], torch.Tensor], values: torch.Tensor) -> torch.Tensor:
    """oneDNN has no quick bfloat16 gradient for a strided depthwise convolution."""
    with torch.autocast("cpu", enabled=False):
        return forward(values.float()).to(values.dtype)


def _optimiser(network: PersonNetwork) -> torch.optim.Optimizer:
    groups = [
        {
            "params": [
                parameter
                for name, parameter in network.named_parameters()
                if parameter.requires_grad
                and name.startswith("encoder") == in_encoder
                and (parameter.ndim > 1) == decays
            ],
            "rate_share": 0.35 if in_encoder else 1.0,
            "weight_decay": 0.05 * decays,
        }
        for in_encoder in (True, False)
        for decays in (True, False)
    ]
    return torch.optim.AdamW(groups, fused=True)
