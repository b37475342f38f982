"""The figures of each table: means, spreads, intervals, paired differences, and what they are set beside."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import stdev
from typing import Any

import numpy as np

from crowdlab.assembly.composing import is_number
from crowdlab.comparison.grouping import Group, Labels, Section, sections_of
from crowdlab.comparison.resampling import RESAMPLES, Bootstrap, Draws
from crowdlab.comparison.runs import Run, runs_under
from crowdlab.errors import InputError, one_of
from crowdlab.reproduction import published

_USUAL = (
    *("mae", "rmse", "tracking_accuracy", "hota", "idf1", "mota"),
    *("mean_iou", "person_iou", "auc", "balanced_accuracy", "accuracy"),
)
_NOT_SCORES = ("format_version", "seed")
MEASURED, TRIVIAL, PUBLISHED = "measured", "trivial", "published"


@dataclass(frozen=True)
class Figure:
    mean: float
    std: float | None = None
    """Over the runs of its row."""
    ci_low: float | None = None
    ci_high: float | None = None
    difference: float | None = None
    """From the baseline."""
    difference_low: float | None = None
    difference_high: float | None = None


@dataclass(frozen=True)
class Row:
    name: str
    kind: str
    figures: dict[str, Figure]
    labels: Labels
    runs: tuple[Run, ...] = ()


@dataclass(frozen=True)
class Table:
    heading: Labels
    """Its benchmark, protocol and split, and the other settings that its rows share."""
    varied: list[str]
    metrics: list[str]
    rows: list[Row]
    notes: list[str]
    cautions: list[str]
    """Reasons to doubt its figures."""

    @property
    def title(self) -> str:
        (_, benchmark), *rest = self.heading.items()
        return ", ".join([benchmark, *(f"{key}={value}" for key, value in rest)])

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each figure."""
        for row in self.rows:
            for metric, figure in row.figures.items():
                facts = {"name": row.name, "kind": row.kind, "metric": metric, "runs": len(row.runs) or None}
                yield self.heading | row.labels | facts | asdict(figure)


def tables_under(
    folders: list[Path], baseline: str | None = None, metrics: list[str] | None = None, over: list[str] | None = None
) -> tuple[list[Table], list[str]]:
    """One for each protocol, and remarks on what was left out."""
    runs, unread = runs_under(folders)
    sections, repeated = sections_of(runs, ["seed", *(over or [])])
    for metric in metrics or ():
        one_of("metrics", metric, dict.fromkeys(name for run in runs for name in _scores_of(run)))
    tables = [table for section in sections if (table := _table(section, baseline, metrics or list(_USUAL))).metrics]
    figures = (figure for table in tables for row in table.rows for figure in row.figures.values())
    if baseline and all(figure.difference is None for figure in figures):
        labels = (f"{key}={value}" for table in tables for row in table.rows for key, value in row.labels.items())
        trivial = (row.name for table in tables for row in table.rows if row.kind == TRIVIAL)
        names = "; ".join(dict.fromkeys([*labels, *trivial]))
        raise InputError(f"baseline={baseline} leaves nothing to compare; choose from: {names}.")
    return tables, unread + repeated


def _scores_of(run: Run) -> dict[str, float]:
    return {name: value for name, value in run.metrics.items() if is_number(value) and name not in _NOT_SCORES}


def _table(section: Section, baseline: str | None, wanted: list[str]) -> Table:
    runs = [run for group in section.groups for run in group.runs]
    metrics = [name for name in wanted if any(name in _scores_of(run) for run in runs)]
    bootstrap = Bootstrap.of(runs[0].predictions) if runs[0].predictions else None
    draws = {group: _draws(group, bootstrap, metrics) for group in section.groups}
    trivial = {name: scores for run in runs for name, scores in run.metrics["baselines"].items() if "," not in name}

    def figure(group: Group, name: str) -> Figure:
        values, own = [run.metrics[name] for run in group.runs], draws[group][name]
        partner = _partner(group, section.groups, baseline)
        other = draws[partner].get(name) if partner else trivial.get(baseline or "", {}).get(name)
        gap = () if other is None else _with_interval(own, np.atleast_1d(other), bootstrap)
        spread = float(stdev(values)) if len(values) > 1 else None
        mean, *interval = _with_interval(own, np.zeros_like(own), bootstrap)
        return Figure(mean, spread, *interval, *gap)  # type: ignore[arg-type]

    rows = [
        Row(
            ", ".join(g.labels.values()),
            MEASURED,
            {name: figure(g, name) for name in draws[g]},
            g.labels,
            tuple(g.runs),
        )
        for g in section.groups
    ]
    data, protocol, split, _ = runs[0].protocol
    quoted = published.scores_for(data, runs[0].settings) if split == "test" else {}
    for kind, named in (TRIVIAL, trivial), (PUBLISHED, quoted):
        for name, scores in named.items():
            figures = {metric: Figure(scores[metric]) for metric in metrics if metric in scores}
            rows += [Row(name, kind, figures, {})] * bool(figures)
    heading = {"benchmark": data, "protocol": protocol, "split": split} | section.common
    return Table(
        heading,
        list(section.groups[0].labels),
        metrics,
        rows,
        list(_notes(section, bootstrap, rows)),
        list(_cautions(section)),
    )


def _draws(group: Group, bootstrap: Bootstrap | None, metrics: list[str]) -> Draws:
    """Of the mean over its runs. A score that cannot be resampled has only its value."""
    each = [
        bootstrap.draws(run.predictions, run.metrics) if bootstrap and run.predictions else {} for run in group.runs
    ]
    draws = {}
    for name in (name for name in metrics if all(name in _scores_of(run) for run in group.runs)):
        resampled = np.mean([own[name][1:] for own in each], axis=0) if all(name in own for own in each) else []
        draws[name] = np.r_[np.mean([run.metrics[name] for run in group.runs]), resampled]
    return draws


def _with_interval(draws: np.ndarray, less: np.ndarray, bootstrap: Bootstrap | None) -> tuple[float | None, ...]:
    has_interval = min(len(draws), len(less)) > 1
    return float(draws[0] - less[0]), *(
        bootstrap.interval(draws - less) if bootstrap and has_interval else (None, None)
    )


def _partner(group: Group, groups: list[Group], baseline: str | None) -> Group | None:
    """The row that has the baseline's value, and is otherwise like this one; or else the only one that has it."""
    key, _, value = (baseline or "").rpartition("=")
    keys = [k for k in group.labels if key in ("", k) and any(_is_same(g.labels[k], value) for g in groups)]
    if len(keys) > 1 and "method" not in keys:
        raise InputError(f"baseline={baseline} could mean {' or '.join(keys)}; write baseline={keys[0]}={value}.")
    if not keys or _is_same(group.labels[key := "method" if "method" in keys else keys[0]], value):
        return None
    having = [other for other in groups if _is_same(other.labels[key], value)]
    alike = [other for other in having if not _differences(other, group) - {key}]
    # A stage that neither was given is each one's method's own.
    alike += [
        other for other in having if (_differences(other, group) - {key}).isdisjoint(_given(other) | _given(group))
    ]
    return alike[0] if alike else having[0] if len(having) == 1 else None


def _differences(one: Group, other: Group) -> set[str]:
    return {key for key, value in one.labels.items() if value != other.labels[key]}


def _given(group: Group) -> set[str]:
    """Its settings, but for the stages that it left to its method."""
    config = group.runs[0].record["config"]
    return group.labels.keys() - (config["choices"].keys() - {"method", *config["overridden"]})


def _is_same(label: str, value: str) -> bool:
    return value in (label, label.removesuffix(".0"))


def _notes(section: Section, bootstrap: Bootstrap | None, rows: list[Row]) -> Iterator[str]:
    runs = [run for group in section.groups for run in group.runs]
    yield from dict.fromkeys(run.metrics["description"] for run in runs)
    if bootstrap and any(figure.ci_low is not None for row in rows for figure in row.figures.values()):
        yield (
            f"± is the standard deviation over a row's runs. Brackets are 95% intervals for their mean, from "
            f"{RESAMPLES:,} resamples of {bootstrap.size} {bootstrap.kind}."
        )
    else:
        yield "± is the standard deviation over a row's runs. These results hold too little for an interval."
    if {figure.std for row in rows for figure in row.figures.values()} - {None} == {0}:
        yield "Each row's runs gave the same figures, so this shows nothing of how far retraining would move them."
    if any(row.kind == PUBLISHED for row in rows):
        yield "Published figures are quoted from Abdullah and Jalal (2022), and their protocols may differ from ours."


def _cautions(section: Section) -> Iterator[str]:
    runs = [run for group in section.groups for run in group.runs]
    for group in (group for group in section.groups if len({run.record.get("code") for run in group.runs}) > 1):
        yield f"The code changed between the runs of {', '.join(group.labels.values())}; run the sweep again."
    yield from (f"Damage: {p}" for p in dict.fromkeys(p for run in runs for p in run.metrics["problems"]))
