"""What tables are made of, and how a measured cell gets its text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from crowdlab.reproduction.jobs import Job, Metrics


class Unit(Enum):
    """A factor, decimals, and a tolerance: so much, plus this share of the recorded value."""

    PERCENT = (100, 1, 1.5, 0.0)
    PEOPLE = (1, 2, 0.05, 0.05)
    SECONDS = (1, 2, 0.1, 0.1)
    NUMBER = (1, 0, 10.0, 0.15)


@dataclass(frozen=True)
class Measure:
    job: Job
    path: tuple[str | int, ...]
    """To the value, within `metrics.json`."""
    unit: Unit

    @property
    def name(self) -> str:
        return f"{self.job.words}: {'/'.join(map(str, self.path))}"


@dataclass(frozen=True)
class Table:
    number: int
    """What `tables=` knows it by."""
    title: str
    header: list[str]
    rows: list[list[str | Measure]]
    notes: list[str] = field(default_factory=list)
    is_ablation: bool = False
    is_chart: bool = False
    """Whether each column after the first is also drawn as a curve over the first."""

    def measures(self) -> Iterator[Measure]:
        return (cell for row in self.rows for cell in row if isinstance(cell, Measure))


@dataclass(frozen=True)
class Cell:
    text: str
    mean: float | None = None
    spread: float | None = None
    """The standard deviation over seeds."""
    recorded: float | None = None
    agrees: bool | None = None


def measured(measure: Measure, runs: list[Metrics], recorded: dict[str, list[float]]) -> Cell:
    """`recorded` holds a mean and a spread for each measure's name. Twice that spread widens the tolerance."""
    factor, decimals, slack, relative_slack = measure.unit.value
    if not runs:
        return Cell("not run")
    if not (values := [factor * value for run in runs if (value := _value(run, measure.path)) is not None]):
        return Cell("none")
    mean, spread = float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None
    text = f"{mean:.{decimals}f}" + (f" ± {spread:.{decimals}f}" if spread else "")
    if measure.name not in recorded:
        return Cell(text, mean, spread)
    known, known_spread = recorded[measure.name]
    agrees = abs(mean - known) <= slack + relative_slack * abs(known) + 2 * known_spread
    return Cell(text, mean, spread, round(known, decimals), agrees)


def _value(metrics: Metrics, path: tuple[str | int, ...]) -> float | None:
    """None where a run has no such score, as when no alarm was raised. A confusion is a share of its row."""
    if path[0] == "confusion":
        row = metrics["confusion"][path[1]]
        return row[path[2]] / sum(row) if sum(row) else None
    value: Any = metrics
    for key in path:
        value = (value or {}).get(key)
    return value
