"""The training loop: resumable, with averaged weights."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from crowdlab.segmentation.network import PersonNetwork
from crowdlab.storage.atomic import replacing
from crowdlab.training.network.class_labels import class_losses
from crowdlab.training.network.targets import losses

log = logging.getLogger(__name__)
_CHECKPOINT_STEPS = 250


@dataclass(frozen=True)
class Schedule:
    """Warm up, hold, then fall linearly: a run can be lengthened for as long as it holds."""

    steps: int
    batch_size: int = 12
    learning_rate: float = 2e-3
    warm_up_steps: int = 200
    falling_share: float = 0.6

    def rate_at(self, step: int) -> float:
        falling = (self.steps - step) / (self.falling_share * self.steps)
        return self.learning_rate * min((step + 1) / self.warm_up_steps, 1.0, falling)


def fit(
    network: PersonNetwork,
    crops: Dataset[dict[str, np.ndarray]],
    schedule: Schedule,
    folder: Path,
    device: str = "cpu",
) -> None:
    """Trains into `folder/network.safetensors`, going on from the folder's checkpoint if it has one."""
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    if device == "cpu":
        _freeze_costly_layers(network)
    optimiser = _optimiser(network)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
    parts: dict[str, nn.Module | torch.optim.Optimizer] = {
        "network": network,
        "optimiser": optimiser,
        "average": average,
    }
    checkpoint, first_step = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, device, weights_only=True)
        first_step = state["step"]
        for name, part in parts.items():
            part.load_state_dict(state[name])

    indices = range(first_step * schedule.batch_size, schedule.steps * schedule.batch_size)
    totals: Counter[str] = Counter()
    for step, batch in enumerate(
        DataLoader(crops, schedule.batch_size, sampler=indices, num_workers=1), first_step + 1
    ):
        for group in optimiser.param_groups:
            group["lr"] = schedule.rate_at(step - 1) * group["rate_share"]
        batch = {name: values.to(device) for name, values in batch.items()}
        with torch.autocast(device, torch.bfloat16):
            maps = network(batch["image"])
        terms = (class_losses if "classes" in batch else losses)(maps.float().contiguous(), batch)
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
        optimiser.step()
        if step % 4 == 0 or step == schedule.steps:
            average.update_parameters(network)
        totals.update({name: term.item() / _CHECKPOINT_STEPS for name, term in terms.items()})  # type: ignore[misc]
        if step % _CHECKPOINT_STEPS == 0 or step == schedule.steps:
            with replacing(checkpoint) as scratch:
                torch.save({"step": step} | {name: part.state_dict() for name, part in parts.items()}, scratch)
            average.module.save(folder / "network.safetensors")  # type: ignore[operator]
            log.info("step %d: %s", step, ", ".join(f"{name} {total:.3f}" for name, total in totals.items()))
            totals.clear()


def _freeze_costly_layers(network: PersonNetwork) -> None:
    """On a CPU, these gradients take over half of each step, and ImageNet's values serve well."""
    model = network.encoder.model
    for layer in (model.conv_stem, model.bn1, *model.blocks[:2]):
        layer.eval().requires_grad_(False)
    for layer in model.modules():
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
