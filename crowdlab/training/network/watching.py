"""Runs a training, and shows how it goes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from crowdlab.outputs.terminal import console, progress_bar
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.training.network.fitting import Samples, Schedule, Step, fit
from crowdlab.training.network.processes import Team

_CURVE_STEPS = 10
_REPORTS = 10


def fit_in_view(network: PersonNetwork, samples: Samples, schedule: Schedule, folder: Path, team: Team) -> None:
    """The folder gets the checkpoint and the curves."""
    torch.set_flush_denormal(True)  # denormal numbers are slow
    try:
        with team.gathered():
            training = fit(network, samples, schedule, folder / "checkpoint.pt", team)
            for _ in _shown(training, schedule.steps, folder / "curves") if team.is_leader else training:
                pass
    finally:
        torch.set_flush_denormal(False)


def _shown(training: Iterator[Step], steps: int, curves: Path) -> Iterator[Step]:
    """As a bar on a terminal, as a few lines, and as TensorBoard curves."""
    recent, reports = defaultdict(list), 0
    with closing(SummaryWriter(str(curves), flush_secs=10)) as writer, progress_bar() as progress:
        task = progress.add_task("training", total=steps)
        for step in training:
            progress.update(task, completed=int(step.progress * steps))
            for name, value in (step.losses | {"total": sum(step.losses.values())}).items():
                recent[name].append(value)
            if step.number % _CURVE_STEPS == 0 or step.progress == 1:
                for name, values in recent.items():
                    writer.add_scalar(f"loss/{name}", np.mean(values), step.number)
                writer.add_scalar("learning_rate", step.learning_rate, step.number)
                if (due := int(step.progress * _REPORTS)) > reports:
                    reports, loss = due, np.mean(recent["total"])
                    console(stderr=True).print(f"step {step.number}, {step.progress:.0%} done, loss {loss:.2f}")
                recent.clear()
            yield step
