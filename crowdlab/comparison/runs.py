"""The evaluations and trainings that lie under some folders."""

import csv
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from crowdlab.assembly.composing import flattened
from crowdlab.errors import InputError
from crowdlab.evaluation.result import PREDICTION_COLUMNS
from crowdlab.evaluation.saving import FORMAT_VERSION
from crowdlab.storage.finding import find_all
from crowdlab.storage.fingerprints import array_key, key_of
from crowdlab.sweeps.jobs import RECORD, Outcome


@dataclass(frozen=True)
class Predictions:
    clips: np.ndarray
    frames: np.ndarray
    truth: np.ndarray
    given: np.ndarray
    tallies: dict[str, np.ndarray]

    @classmethod
    def read(cls, folder: Path) -> "Predictions | None":
        """A training has none."""
        if not (path := folder / "predictions.csv").exists():
            return None
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = filter(None, csv.reader(file))
        if tuple(header) != PREDICTION_COLUMNS:
            raise ValueError(f"{path.name} must have the columns {','.join(PREDICTION_COLUMNS)}")
        frames, truth, given = np.array([row[1:] for row in rows], float).reshape(len(rows), 3).T
        tallies = dict(np.load(path)) if (path := folder / "tallies.npz").exists() else {}
        return cls(np.array([row[0] for row in rows]), frames, truth, given, tallies) if rows else None

    @cached_property
    def truth_key(self) -> str:
        return key_of(list(map(array_key, (self.clips, self.frames, self.truth))))


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    metrics: dict[str, Any]
    record: dict[str, Any]
    predictions: Predictions | None

    @cached_property
    def settings(self) -> dict[str, Any]:
        """By dotted name. A stage's own name gives the config that was picked for it."""
        flat = {
            key: value
            for key, value in flattened(_indexed(self.record["config"])).items()
            if not isinstance(value, dict)
        }
        digest = self.record["weights_sha256"].get("network", "")
        return flat | self.record["config"]["choices"] | {"weights_sha256": digest[:8]}

    @property
    def terms(self) -> str:
        """The protocol in words, less any fitted threshold, which differs from one model to the next."""
        return re.sub(r"\b0\.\d+", "", self.metrics["description"])

    @cached_property
    def protocol(self) -> tuple[str, ...]:
        """Figures are comparable only where all of this is equal. The last part stands for frames and labels."""
        scored = self.predictions.truth_key if self.predictions else self.terms
        data = self.settings.get("data") or self.settings["benchmark"]
        return data, self.metrics["protocol"], self.metrics.get("split", "held out from training"), scored


def runs_under(folders: list[Path]) -> tuple[list[Run], list[str]]:
    """The oldest first, and remarks on what was left out."""
    runs, remarks = [], []
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder; give the out= of a sweep.")
    places = {path.parent.resolve() for f in folders for name in ("metrics.json", RECORD) for path in find_all(f, name)}
    for place in sorted(place for place in places if place.name != "unfinished"):
        outcome = Outcome.read(place)
        if (not outcome or outcome.is_finished) and all((place / n).exists() for n in ("metrics.json", "run.json")):
            runs.append(_read(place))
        elif outcome:
            remarks.append(
                f"Left out: {place.name}, which {'failed' if outcome.status else 'has no finished results'}."
            )
    if not runs:
        raise InputError(f"{folders[0]} holds no finished results of `crowdlab eval` or `crowdlab train`.")
    return sorted(runs, key=lambda run: (run.folder / "run.json").stat().st_mtime_ns), remarks


def _read(folder: Path) -> Run:
    try:
        metrics, record = (json.loads((folder / name).read_bytes()) for name in ("metrics.json", "run.json"))
        if metrics["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was written by a newer crowdlab; upgrade to read it.")
        _ = (run := Run(folder, metrics, record, Predictions.read(folder))).protocol
    except (ValueError, KeyError, TypeError, BadZipFile, csv.Error) as error:
        raise InputError(f"{folder} holds results that were changed or damaged ({error}); move it away.") from error
    return run


def _indexed(value: Any) -> Any:
    """Lists of stages, such as a pipeline's, become groups, so that each of their settings has a name."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value))
    return {key: _indexed(item) for key, item in value.items()} if isinstance(value, dict) else value
