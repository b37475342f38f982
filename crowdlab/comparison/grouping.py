"""Which runs are averaged into one row, and which rows share a table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from crowdlab.comparison.runs import Run
from crowdlab.errors import InputError, one_of
from crowdlab.sweeps.expanding import PLACE_KEYS
from crowdlab.video.frame_folder import natural_order

T = TypeVar("T")
Labels = dict[str, str]

UNSET = "-"
_ALWAYS = ("benchmark", "method", "data", "data_root", "weights", "scene", "class_map", "config_dir", "seed")
_IDLE = {*PLACE_KEYS, "overridden", "export_features", "models", "used_models", "choices"} - {"data_root"}


@dataclass(frozen=True, eq=False)
class Group:
    labels: Labels
    """The settings that tell it from the others of its table."""
    runs: list[Run]


@dataclass(frozen=True)
class Section:
    """Groups under one protocol."""

    common: Labels
    """The settings that were given, and are the same for all."""
    groups: list[Group]


def sections_of(runs: list[Run], over: list[str]) -> tuple[list[Section], list[str]]:
    """With remarks. Runs that differ only in the settings `over` make one group."""
    keys = _telling_keys(runs)
    for key in over:
        one_of("over", key, keys)
    latest = {_values(run, keys): run for run in runs}
    remarks = [
        f"Left out: {run.folder.name}, which {later.folder.name} repeats."
        for run in runs
        if (later := latest[_values(run, keys)]) is not run
    ]
    keys = [key for key in keys if key not in {*over, *("weights_sha256",) * ("weights" in over)}]
    for group in _grouped(runs, lambda run: _values(run, keys)):
        _check_one_protocol(group)
    groups = _grouped(latest.values(), lambda run: _values(run, keys))
    groups.sort(key=lambda group: (group[0].protocol[:3], list(map(natural_order, _values(group[0], keys)))))
    return [_section(own, keys) for own in _grouped(groups, lambda group: group[0].protocol)], remarks


def _telling_keys(runs: list[Run]) -> list[str]:
    """Those that were given on a command line, and any that an edited config or model changed behind them."""
    given = sorted({key.lstrip("~") for run in runs for key in run.settings["overridden"]})
    keys = [key for key in dict.fromkeys([*_ALWAYS, *given]) if key not in _IDLE]
    keys = [part for key in keys for part in _parts_of(key, runs)]
    unseeded = [key for key in keys if key != "seed"]
    for alike in _grouped(runs, lambda run: _values(run, unseeded)):
        for key in sorted({key for run in alike for key in run.settings if key.partition(".")[0] not in _IDLE}):
            values = {run: _values(run, [key])[0] for run in alike}
            but_for_seed = {value.replace(str(run.settings["seed"]), "") for run, value in values.items()}
            keys += [key] * (len(set(values.values())) > 1 and len(but_for_seed) > 1)
    return list(dict.fromkeys(keys))


def _parts_of(key: str, runs: list[Run]) -> list[str]:
    """A whole group of settings may have been given or removed."""
    if any(key in run.settings for run in runs):
        return [key]
    return sorted({part for run in runs for part in run.settings if part.startswith(f"{key}.")}) or [key]


def _values(run: Run, keys: list[str]) -> tuple[str, ...]:
    values = (run.settings.get(key) for key in keys)
    return tuple(UNSET if v is None else str(v).lower() if isinstance(v, bool) else str(v) for v in values)


def _check_one_protocol(group: list[Run]) -> None:
    for run in group:
        if (run.protocol, run.terms) != (group[0].protocol, group[0].terms):
            one, other = (f"{r.folder.name} ({', '.join(r.protocol[:3])})" for r in (group[0], run))
            raise InputError(f"Cannot average across protocols: {one} and {other} were not scored on the same terms.")


def _section(groups: list[list[Run]], keys: list[str]) -> Section:
    rows = [dict(zip(keys, _values(group[0], keys), strict=True)) for group in groups]
    varied = [key for key in keys if len({row[key] for row in rows}) > 1] or ["method"]
    unsaid = {*varied, "benchmark", "data", "data_root", "config_dir", "protocol", "split"}
    common = {key: value for key, value in rows[0].items() if key not in unsaid and value != UNSET}
    labels = ({key: row.get(key, "all") for key in varied} for row in rows)
    return Section(common, list(map(Group, labels, groups)))


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
