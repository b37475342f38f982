"""Simulated clips for fitting and testing the anomaly model."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.benchmarks.clips import ClipSet, LabelledClip
from crowdlab.simulation.camera import Camera
from crowdlab.simulation.clip import SimulatedClip
from crowdlab.simulation.crowd import Scenario
from crowdlab.simulation.variety import random_camera

_LABELS_PER_S = 100

Range = tuple[float, float]


@dataclass(frozen=True)
class _Kind:
    """The ranges that one kind of scenario is drawn from."""

    walkers: Range
    standers: Range = (0, 5)
    runners: Range = (0, 0)
    arrivals: Range = (0, 0)
    walking_m_s: Range = (0.9, 1.45)
    fleeing_m_s: Range = (3.0, 4.5)
    origin_across: Range = (0.1, 0.9)
    changes: tuple[str, ...] = ()
    """The fields of `Scenario` that get the time at which things change."""
    after_s: float = 6.0
    training_fps: tuple[int, ...] = (3, 7, 10, 10, 10, 10)


KINDS = {
    "panic": _Kind((7, 30), changes=("panic_s",), after_s=2.5),
    "idle-panic": _Kind(
        (2, 8), (8, 20), walking_m_s=(0.5, 1), fleeing_m_s=(2.2, 3.2), changes=("panic_s",), after_s=2.5
    ),
    "stampede": _Kind(
        (0, 2), (0, 0), arrivals=(25, 60), origin_across=(-1.5, -1), changes=("arrival_s", "panic_s"), after_s=4
    ),
    "train": _Kind((0, 4), arrivals=(25, 50), changes=("arrival_s",)),
    "green-light": _Kind((0, 4), (8, 20), changes=("setting_off_s",)),
    "joggers": _Kind((0, 25), runners=(1, 2)),
    "rush-hour": _Kind((20, 45), walking_m_s=(1.4, 1.9), after_s=20, training_fps=(2, 2, 2, 2, 3, 4)),
    "few": _Kind((3, 7), (0, 1), walking_m_s=(1.2, 1.6), after_s=20, training_fps=(2, 5, 7, 7, 7, 10)),
}


def load(folder: Path) -> ClipSet:
    """`benchmark=simulated`, which reads no files: six short clips that end in a panic, at three places."""
    scenarios = (
        Scenario(4.0, 5, 6 + seed, 1, panic_s=1.8 + seed / 5, camera=Camera(320, 240), seed=seed) for seed in range(6)
    )
    return ClipSet([labelled(f"panic-{scenario.seed}", scenario) for scenario in scenarios])


def labelled(name: str, scenario: Scenario) -> LabelledClip:
    times_s = np.arange(round(scenario.duration_s * _LABELS_PER_S)) / _LABELS_PER_S
    labels = times_s >= (np.inf if scenario.panic_s is None else scenario.panic_s)
    return LabelledClip(
        name, f"simulated-{scenario.seed % 3}", SimulatedClip(scenario), labels.astype(int), _LABELS_PER_S
    )


def random_scenario(kind: str, seed: int, fps: float) -> Scenario:
    """`kind` is a key of `KINDS`. Only the panics and the stampede are abnormal."""
    rng, ranges = np.random.default_rng([seed, 2]), KINDS[kind]
    change_s = rng.uniform(3, 6)
    scenario = Scenario(
        duration_s=change_s + ranges.after_s,
        fps=fps,
        walkers=round(rng.uniform(*ranges.walkers)),
        standers=round(rng.uniform(*ranges.standers)),
        runners=round(rng.uniform(*ranges.runners)),
        arrivals=round(rng.uniform(*ranges.arrivals)),
        panic_origin=(rng.uniform(*ranges.origin_across), rng.uniform(0.1, 0.9)),
        walking_m_s=rng.uniform(*ranges.walking_m_s),
        fleeing_m_s=rng.uniform(*ranges.fleeing_m_s),
        pause_s=rng.uniform(0, 4),
        hesitation_s=rng.uniform(0.2, 0.5),
        camera=random_camera(rng, 480, 368),
        seed=seed,
    )
    changes: dict[str, Any] = dict.fromkeys(ranges.changes, change_s)
    return replace(scenario, **changes)


def training_clips() -> list[LabelledClip]:
    plan = [(kind, fps) for kind, ranges in KINDS.items() for fps in ranges.training_fps]
    return [labelled(f"{kind}-{seed}", random_scenario(kind, seed, fps)) for seed, (kind, fps) in enumerate(plan, 100)]
