"""The output folder of an evaluation."""

import csv
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crowdlab.assembly import Settings
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.evaluation.result import Evaluation
from crowdlab.outputs.folders import output_files, write_json, write_record
from crowdlab.storage.atomic import replacing
from crowdlab.storage.delimited import as_text
from crowdlab.storage.model_files import Tuning, read_header

FORMAT_VERSION = 1


def save(evaluation: Evaluation, settings: Settings, folder: Path, **facts: Any) -> dict[str, Any]:
    """Returns the metrics. `run.json`, which takes the `facts`, comes last, so a folder that has one is whole."""
    for stale in output_files(folder, "eval"):
        stale.unlink()
    details = asdict(evaluation)
    scores, predictions = details.pop("scores"), details.pop("predictions")
    with replacing(folder / "predictions.csv") as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        rows = ((as_text(clip), frame, f"{truth:.9g}", f"{value:.9g}") for clip, frame, truth, value in predictions)
        csv.writer(file, lineterminator="\n").writerows([("clip", "frame", "truth", "prediction"), *rows])
    choices = settings["choices"]
    heading = {"benchmark": choices["benchmark"], "method": choices["method"], "split": settings["split"]}
    metrics = {"format_version": FORMAT_VERSION, **heading, "seed": settings["seed"]} | scores | details
    if evaluation.tuning:
        _save_models(settings, evaluation.tuning, folder)
    write_json(folder / "metrics.json", metrics)
    write_record(
        folder, settings, ["network"] if "network" in settings["used_models"] else [], {"finished": True} | facts
    )
    return metrics


def _save_models(settings: Settings, tuning: Tuning, folder: Path) -> None:
    """The anomaly model with its new threshold, and the network whose results that threshold is for."""
    path = Path(settings["models"]["anomaly"])
    AnomalyModel.load(path).save(folder / "anomaly.safetensors", read_header(path, "anomaly")[1] | tuning)
    with replacing(folder / f"network{Path(settings['models']['network']).suffix}") as scratch:
        shutil.copyfile(settings["models"]["network"], scratch)
