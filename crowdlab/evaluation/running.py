"""From settings to an evaluation."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hydra.utils import get_method

from crowdlab.assembly import Settings, settings_from, stage_from
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.result import Evaluation
from crowdlab.labels import reading


@dataclass(frozen=True)
class Benchmark:
    """What a file in configs/benchmark builds."""

    load: Callable[[Path], Any]
    score: Callable[[Any, Settings], Evaluation]


def load_data(settings: Settings) -> Any:
    if "data" in settings:
        if not settings["data"]:
            raise InputError("Give your footage and its labels, as in data=FOLDER.")
        options = {key: settings[key] for key in ("fps", "class_map", "points", "empty_frames")}
        return reading.load(Path(settings["data"]), **options)
    return stage_from(settings, "benchmark").load(Path(settings["data_root"], settings["choices"]["benchmark"]))


def evaluate(settings: Settings) -> Evaluation:
    one_of("split", settings["split"], ("test", "val"))
    method, benchmark = settings["choices"]["method"], settings["choices"]["benchmark"]
    # A method may name the only benchmarks that suit it, and its own way of scoring each.
    if benchmark not in (scorers := settings.get("scorers", {benchmark: None})):
        raise InputError(f"method={method} is scored on benchmark={' or '.join(scorers)} alone.")
    if scorer := scorers[benchmark]:
        return get_method(scorer)(settings)
    return stage_from(settings, "benchmark").score(load_data(settings), settings)


def data_fault(benchmark: str, data_root: str) -> InputError | None:
    """What the set's own loader finds wrong, so that a set which passes is one that `eval` reads."""
    try:
        load_data(settings_from([f"benchmark={benchmark}", f"data_root={data_root}"], "eval"))
    except InputError as error:
        return error
    return None
