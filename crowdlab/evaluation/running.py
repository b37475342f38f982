"""From settings to an evaluation."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hydra.utils import get_method

from crowdlab.assembly import Settings, settings_from, stage_from
from crowdlab.devices import device_for
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.keys import inputs_key
from crowdlab.evaluation.result import Evaluation
from crowdlab.labels import reading
from crowdlab.storage.cache import Arrays, cached_arrays
from crowdlab.storage.code_keys import code_key, is_unfiled
from crowdlab.storage.fingerprints import key_of

Scorer = Callable[[Any, Settings], Evaluation]


@dataclass(frozen=True)
class Benchmark:
    """What a file in configs/benchmark builds."""

    load: Callable[[Path], Any]
    score: Scorer


def load_data(settings: Settings) -> Any:
    if "data" in settings:
        if not settings["data"]:
            raise InputError("Give your footage and its labels, as in data=FOLDER.")
        options = {key: settings[key] for key in ("fps", "class_map", "points", "empty_frames")}
        return reading.load(Path(settings["data"]), **options)
    return stage_from(settings, "benchmark").load(Path(settings["data_root"], settings["choices"]["benchmark"]))


def evaluate(settings: Settings) -> Evaluation:
    one_of("split", settings["split"], ("test", "val"))
    if is_unfiled(settings):  # a worker would import the files instead
        settings = settings | {"workers": 1}
    score, data = scorer_of(settings), load_data(settings)
    if is_seeded(score) or settings.get("export_features") or not settings["cache"]:
        evaluation = score(data, settings)
    else:
        evaluation = _kept(score, data, settings)
    if settings.get("export_features") and not evaluation.features:
        evaluation.notes = [*evaluation.notes, "No features are exported, since this protocol scores no descriptors."]
    return evaluation


def scorer_of(settings: Settings) -> Scorer:
    """A method may name the only benchmarks that suit it, and its own way of scoring each."""
    method, benchmark = settings["choices"]["method"], settings["choices"]["benchmark"]
    if benchmark not in (scorers := settings.get("scorers", {benchmark: None})):
        raise InputError(f"method={method} is scored on benchmark={' or '.join(scorers)} alone.")
    return get_method(own) if (own := scorers[benchmark]) else stage_from(settings, "benchmark").score


def is_seeded(score: Scorer) -> bool:
    return not hasattr(getattr(score, "func", score), "is_unseeded")


def data_fault(benchmark: str, data_root: str) -> InputError | None:
    """What the set's own loader finds wrong, so that a set which passes is one that `eval` reads."""
    try:
        load_data(settings_from([f"benchmark={benchmark}", f"data_root={data_root}"], "eval"))
    except InputError as error:
        return error
    return None


def _kept(score: Scorer, data: Any, settings: Settings) -> Evaluation:
    """The scorer is not given the seed, so it cannot come to depend on it unnoticed."""

    def compute() -> Arrays:
        details: dict[str, Any] = vars(evaluation := score(data, unseeded)) | {"tallies": {}, "features": {}}
        text = json.dumps(details, default=np.generic.item)
        return evaluation.tallies | {"json": np.frombuffer(text.encode(), np.uint8)}

    unseeded = {key: value for key, value in settings.items() if key != "seed"}
    key = key_of(inputs_key(unseeded | {"device": device_for(settings["device"])}, data), code_key(settings))
    arrays = cached_arrays("evaluations", key, compute)
    details = json.loads(arrays.pop("json").tobytes())
    return Evaluation(**details | {"tallies": arrays, "predictions": list(map(tuple, details["predictions"]))})
