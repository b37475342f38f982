"""The output folder of an evaluation."""

from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.assembly import Settings
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.evaluation.result import PREDICTION_COLUMNS, Evaluation
from crowdlab.outputs.folders import output_files, write_json, write_record
from crowdlab.storage.atomic import copy_file, replacing
from crowdlab.storage.code_keys import saved_code_key
from crowdlab.storage.delimited import write_csv
from crowdlab.storage.model_files import Tuning, read_header

FORMAT_VERSION = 1


def save(evaluation: Evaluation, settings: Settings, folder: Path, **facts: Any) -> dict[str, Any]:
    """Returns the metrics. `run.json`, which takes the `facts`, comes last, so a folder that has one is whole."""
    for stale in output_files(folder, "eval"):
        stale.unlink()
    details = dict(vars(evaluation))
    scores, predictions, tallies, features = map(details.pop, ("scores", "predictions", "tallies", "features"))
    write_csv(folder / "predictions.csv", PREDICTION_COLUMNS, predictions, float_format=".9g")
    if tallies:
        with replacing(folder / "tallies.npz") as scratch:
            np.savez_compressed(scratch, **tallies)
    if settings["export_features"] and features:
        write_csv(
            folder / "features.csv", features, zip(*(column.tolist() for column in features.values()), strict=True)
        )
    choices = settings["choices"]
    heading = {"benchmark": choices["benchmark"], "method": choices["method"], "split": settings["split"]}
    metrics = {"format_version": FORMAT_VERSION, **heading, "seed": settings["seed"]} | scores | details
    if evaluation.tuning:
        _save_models(settings, evaluation.tuning, folder)
    write_json(folder / "metrics.json", metrics)
    facts |= {"finished": True, "code": saved_code_key(settings)}
    write_record(folder, settings, ["network"] if "network" in settings["used_models"] else [], facts)
    return metrics


def _save_models(settings: Settings, tuning: Tuning, folder: Path) -> None:
    """The anomaly model with its new threshold, and the network whose results that threshold is for."""
    path = Path(settings["models"]["anomaly"])
    AnomalyModel.load(path).save(folder / "anomaly.safetensors", read_header(path, "anomaly")[1] | tuning)
    copy_file(network := Path(settings["models"]["network"]), folder / f"network{network.suffix}")
