"""Models on disk: safetensors arrays plus JSON settings, so that loading one never runs code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from crowdlab.errors import InputError
from crowdlab.storage.atomic import write_bytes

FORMAT_VERSION = 3
SHIPPED_MODELS = Path(__file__).parents[1] / "weights"
HEADER_KEY = "crowdlab"
MOVER_BANDS = "descriptors.members.movers.bands"
CHLAC_SETTINGS = (
    *("observer.interval_s", "descriptors.window_s"),
    *(f"descriptors.members.chlac.{key}" for key in ("max_area_px", "min_difference", "spacing_px")),
)
TUNABLE = (MOVER_BANDS, "counter.density_alone", "alarm.raise_score", "alarm.clear_score", *CHLAC_SETTINGS)

Tuning = dict[str, float]
"""Settings that were fitted together with a model, by their dotted names. Only those in `TUNABLE` are read back."""


def header_of(kind: str, settings: dict[str, Any], tuning: Tuning | None = None) -> str:
    return json.dumps({"kind": kind, "format_version": FORMAT_VERSION, "settings": settings, "tuning": tuning or {}})


def write_model(
    path: Path, kind: str, settings: dict[str, Any], arrays: dict[str, np.ndarray], tuning: Tuning | None = None
) -> None:
    # safetensors writes an array's memory as it lies, whatever its strides.
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_bytes(path, save(packed, {HEADER_KEY: header_of(kind, settings, tuning)}))


def read_model(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The settings and arrays of a model file."""
    settings, _ = read_header(path, kind)
    if is_onnx(path):
        raise InputError(f"{path} is an export, which can only be run; give the .safetensors file that it came from.")
    return settings, load_file(path)


def read_header(path: Path, kind: str) -> tuple[dict[str, Any], Tuning]:
    try:
        header = json.loads(_metadata(path)[HEADER_KEY])
        tuning = {key: value for key, value in header.get("tuning", {}).items() if key in TUNABLE}
        is_newer = header["format_version"] > FORMAT_VERSION
    except (OSError, SafetensorError, DecodeError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a crowdlab model file.") from error
    if header["kind"] != kind:
        raise InputError(f"{path} holds the {header['kind']} model, but the {kind} model is needed here.")
    if is_newer:
        raise InputError(f"{path} was written by a newer crowdlab; upgrade to load it.")
    return header["settings"], {key: value for key, value in tuning.items() if isinstance(value, int | float)}


def is_onnx(path: Path) -> bool:
    return path.suffix.lower() == ".onnx"


def _metadata(path: Path) -> dict[str, str]:
    if is_onnx(path):
        import onnx

        return {entry.key: entry.value for entry in onnx.load_model_from_string(path.read_bytes()).metadata_props}
    with safe_open(path, "numpy") as file:
        return file.metadata() or {}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
