"""What the commands' output folders share: their names, their guard, and `run.json`."""

import itertools
import json
import platform
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from crowdlab.errors import InputError
from crowdlab.storage.atomic import write_text
from crowdlab.storage.model_files import digest

FORMAT_VERSION = 1
MODEL_LABELS = "model-labelled"
_MODEL_FILES = (
    "network.safetensors",
    "network.onnx",
    "anomaly.safetensors",
    "actions.safetensors",
    "run.json",
    "metrics.json",
    "curves/events.out.tfevents.*",
)
_FILES = {
    "run": (
        *("run.json", "frames.csv", "tracks.txt", "events.csv", "annotated.mp4", "stages.mp4", "report.html"),
        *("summary.json", "trajectories.txt", "progress.json", "annotated.from-*.mp4", "stages.from-*.mp4"),
        f"masks/{'[0-9]' * 6}*.png",
    ),
    "eval": ("run.json", "metrics.json", "predictions.csv", "tallies.npz", "features.csv"),
    "train": _MODEL_FILES,
    "adapt": (*_MODEL_FILES, f"{MODEL_LABELS}/annotations/instances_default.json", f"{MODEL_LABELS}/images/*.jpg"),
}
_RUNS = Path("runs")
_MAX_NAME_LENGTH = 80
_LIBRARIES = ("crowdlab", "torch", "openvino", "segmentation-models-pytorch", "numpy", "av")


def folder_name(stem: str, attempt: int = 1) -> str:
    """One that Windows allows too."""
    name = re.sub(r"[^\w.-]+", "_", stem)[:_MAX_NAME_LENGTH].strip("._") or "run"
    name = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", name)
    return name if attempt == 1 else f"{name}-{attempt}"


def distinct_names(locations: list[str]) -> list[str]:
    """Distinct even on a file system that ignores case."""
    names: dict[str, str] = {}
    for stem in (Path(location).resolve().stem for location in locations):
        name = next(name for n in itertools.count(1) if (name := folder_name(stem, n)).lower() not in names)
        names[name.lower()] = name
    return list(names.values())


def new_folder(stem: str) -> Path:
    return next(path for n in itertools.count(1) if not (path := _RUNS / folder_name(stem, n)).exists())


def claimed_folder(stem: str, root: Path = _RUNS) -> Path:
    """A new one, made at once, so that runs which start together get one each."""
    root.mkdir(parents=True, exist_ok=True)
    for attempt in itertools.count(1):
        with suppress(FileExistsError):
            (folder := root / folder_name(stem, attempt)).mkdir()
            break
    return folder


def latest_folder(stem: str) -> Path | None:
    pattern = re.compile(re.escape(folder_name(stem)) + r"(-\d+)?")
    folders = (folder for folder in _RUNS.glob("*") if pattern.fullmatch(folder.name))
    return max(folders, key=lambda folder: folder.stat().st_mtime_ns, default=None)


def output_files(folder: Path, command: str) -> list[Path]:
    return [path for pattern in _FILES[command] for path in folder.glob(pattern)]


def check_free(folder: Path, command: str, *, overwrite: bool) -> None:
    """Refuses a folder in which a command would replace something, unless asked to."""
    if not overwrite and (taken := output_files(folder, command)):
        remedy = "resume=true or overwrite=true" if (folder / "progress.json").exists() else "overwrite=true"
        raise InputError(
            f"{folder} already holds {taken[0].relative_to(folder)}; choose another out=, or add {remedy}."
        )


def write_record(folder: Path, settings: dict[str, Any], models: list[str], facts: dict[str, Any]) -> None:
    """`models` names those that were used."""
    record = facts | {
        "seed": settings["seed"],
        "config": settings,
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        "weights_sha256": {kind: digest(Path(settings["models"][kind])) for kind in models},
    }
    write_json(folder / "run.json", {"format_version": FORMAT_VERSION} | record)


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=2, default=float) + "\n")
