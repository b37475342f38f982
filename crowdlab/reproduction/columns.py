"""Shorthand that the tables share."""

from crowdlab.reproduction.cells import Measure, Unit
from crowdlab.reproduction.jobs import Job

METHODS = ("paper", "default")
PUBLISHED = "published (quoted)"
_UNITS = dict.fromkeys(("mae", "rmse", "mse"), Unit.PEOPLE) | {"alarm_delay_s": Unit.SECONDS}
_UNITS |= dict.fromkeys(("true_positives", "false_negatives", "false_positives", "false_alarms_per_hour"), Unit.NUMBER)

Row = list[str | Measure]


def measures(benchmark: str, method: str, keys: str, *, change: str = "", within: tuple[str, ...] = ()) -> Row:
    """A cell for each of `keys`, which spaces separate. `change` holds further overrides."""
    job = _job(benchmark, method, change)
    return [Measure(job, (*within, key), _UNITS.get(key, Unit.PERCENT)) for key in keys.split()]


def baseline(benchmark: str, name: str, keys: str) -> Row:
    """Every evaluation scores the baselines, so those of the paper's method are read."""
    return measures(benchmark, "paper", keys, within=("baselines", name))


def confusion_row(benchmark: str, method: str, true_class: int, classes: int, *, change: str = "") -> Row:
    job = _job(benchmark, method, change)
    return [Measure(job, ("confusion", true_class, predicted), Unit.PERCENT) for predicted in range(classes)]


def quoted(rivals: dict[str, list[str]]) -> list[Row]:
    return [[f"{name} (quoted)", *values] for name, values in rivals.items()]


def _job(benchmark: str, method: str, change: str) -> Job:
    return Job(f"benchmark={benchmark} method={method} {change}".strip())
