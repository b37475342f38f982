"""Models on disk: safetensors arrays plus JSON settings, so that loading one never runs code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from crowdlab.errors import InputError
from crowdlab.storage.atomic import replacing

FORMAT_VERSION = 1
SHIPPED_MODELS = Path(__file__).parents[1] / "weights"


def write_model(path: Path, kind: str, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    header = json.dumps({"kind": kind, "format_version": FORMAT_VERSION, "settings": settings})
    # safetensors writes an array's memory as it lies, whatever its strides.
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(save(packed, {"crowdlab": header}))


def read_model(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The settings and arrays of a model file."""
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["crowdlab"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a crowdlab model file.") from error
    if header["kind"] != kind:
        raise InputError(f"{path} holds the {header['kind']} model, but the {kind} model is needed here.")
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer crowdlab; upgrade to load it.")
    return header["settings"], arrays


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
