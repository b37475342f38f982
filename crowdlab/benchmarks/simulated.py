"""Simulated clips for fitting and testing the anomaly model."""

import numpy as np

from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.simulation.clip import SimulatedClip
from crowdlab.simulation.crowd import Scenario
from crowdlab.simulation.variety import random_camera

_LABELS_PER_S = 100


def labelled(name: str, scenario: Scenario) -> LabelledClip:
    times_s = np.arange(round(scenario.duration_s * _LABELS_PER_S)) / _LABELS_PER_S
    labels = times_s >= (np.inf if scenario.panic_s is None else scenario.panic_s)
    return LabelledClip(
        name, f"simulated-{scenario.seed % 3}", SimulatedClip(scenario), labels.astype(int), _LABELS_PER_S
    )


def random_scenario(kind: str, seed: int, fps: float) -> Scenario:
    """`kind` is panic, train (a brisk crowd pours in) or joggers (one or two run among walkers)."""
    rng = np.random.default_rng([seed, 2])
    start_s = rng.uniform(3, 7)
    return Scenario(
        duration_s=start_s + (2.5 if kind == "panic" else 7),
        fps=fps,
        walkers=int(rng.integers(*{"panic": (7, 30), "train": (0, 5), "joggers": (0, 25)}[kind])),
        standers=int(rng.integers(0, 6)),
        runners=int(rng.integers(1, 3)) * (kind == "joggers"),
        arrivals=int(rng.integers(25, 50)) * (kind == "train"),
        arrival_s=start_s,
        panic_s=start_s if kind == "panic" else None,
        panic_origin=(rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9)),
        walking_m_s=rng.uniform(0.9, 1.45),
        fleeing_m_s=rng.uniform(3.0, 4.5),
        camera=random_camera(rng, 480, 368),
        seed=seed,
    )


def training_clips() -> list[LabelledClip]:
    plan = [(kind, fps) for kind in ("panic", "panic", "train", "joggers") for fps in (3, 5, 7, 10, 10, 15)]
    return [labelled(f"{kind}-{seed}", random_scenario(kind, seed, fps)) for seed, (kind, fps) in enumerate(plan, 100)]
