"""The output folder of an evaluation."""

import csv
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crowdlab.assembly import Settings
from crowdlab.evaluation.result import Evaluation
from crowdlab.outputs.folders import output_files, write_json, write_record
from crowdlab.storage.atomic import replacing

FORMAT_VERSION = 1


def save(evaluation: Evaluation, settings: Settings, folder: Path, **facts: Any) -> dict[str, Any]:
    """Returns the metrics. `run.json`, which takes the `facts`, comes last, so a folder that has one is whole."""
    for stale in output_files(folder, "eval"):
        stale.unlink()
    details = asdict(evaluation)
    scores, predictions = details.pop("scores"), details.pop("predictions")
    with replacing(folder / "predictions.csv") as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        rows = ((clip, frame, f"{truth:.9g}", f"{value:.9g}") for clip, frame, truth, value in predictions)
        csv.writer(file, lineterminator="\n").writerows([("clip", "frame", "truth", "prediction"), *rows])
    choices = settings["choices"]
    heading = {"benchmark": choices["benchmark"], "method": choices["method"], "split": settings["split"]}
    metrics = {"format_version": FORMAT_VERSION, **heading, "seed": settings["seed"]} | scores | details
    write_json(folder / "metrics.json", metrics)
    write_record(folder, settings, ["network"], {"finished": True} | facts)
    return metrics
