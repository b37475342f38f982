"""From `key=value` overrides to checked settings."""

import copy
import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crowdlab.assembly.composing import OWN_DATA, check_keys, composed, flattened, is_number
from crowdlab.errors import InputError, one_of
from crowdlab.storage.model_files import SHIPPED_MODELS, Tuning, read_header

Settings = dict[str, Any]
"""Plain nested dictionaries, as `run.json` stores them."""

PATH_KEYS = (
    "out",
    "scene",
    "weights",
    "detections",
    "data_root",
    "from",
    "data",
    "teacher",
    "detector.model",
    "examples",
    "matcher.model",
    "config_dir",
)
TEXT_KEYS = (*PATH_KEYS, "class_map")
LIST_KEYS = ("tables", "seeds", "sequences", "suspicious")
_DEVICES = ("auto", "cpu", "cuda")
_WHOLE_KEYS = {"workers": 1, "steps": 1, "batch_size": 2, "frames": 2, "max_frames": 1}
"""The least value of each."""
_POSITIVE_KEYS = ("minutes", "learning_rate", "person_height_px", "false_alarms_per_hour")
_FPS_RANGE = (0.001, 1000)
_MIN_LIVE_S = 0.5


def settings_from(overrides: Iterable[str] = (), command: str = "run") -> Settings:
    """Overrides are `key=value`. Paths bypass Hydra, whose grammar would reject or alter them."""
    paths, others = {}, []
    for override in overrides:
        key, _, value = override.partition("=")
        if command != "data" and "://" in value:  # settings are saved, and an address may hold a password
            raise InputError(f"{key}= takes no address; give a stream by itself, as in crowdlab run rtsp://host/path.")
        if key in LIST_KEYS and not value.startswith("["):  # Hydra would take the commas for a sweep
            others.append(f"{key}=[{value}]")
        elif key not in TEXT_KEYS:
            others.append(override)
        elif value:
            paths[key] = os.path.expanduser(value)  # noqa: PTH111 (unlike Path's, it never raises)
        else:
            raise InputError(f"{key}= needs a {'path' if key in PATH_KEYS else 'value'}.")
    if "data" in paths and command in ("eval", "train"):
        if any(override.startswith("benchmark=") for override in others):
            raise InputError("Give either benchmark=NAME or data=PATH.")
        others.append(f"benchmark={OWN_DATA}")
    settings = composed(command, others, paths.get("config_dir"))
    check_keys(paths, list(flattened(settings)), command)
    if command == "run" and (idle := [o for o in others if o.startswith(("selector.", "classifier."))]):
        raise InputError(f"{idle[0]} is a setting of fitting, and `run` loads a fitted model; it is for `eval`.")
    for key, value in paths.items():
        _assign(settings, key, value)
    _check(settings)
    if "data_root" in settings:
        settings["data_root"] = settings["data_root"] or os.environ.get("CROWDLAB_DATA") or "datasets"
    if "weights" in settings:
        settings["overridden"] = sorted(override.partition("=")[0].lstrip("+") for override in others)
        settings["models"] = _shipped_models(settings)
        is_replaced = "detector" in settings and "working_scale" not in (settings["detector"] or {})
        has_network = not is_replaced and not settings.get("detections")
        settings["used_models"] = ["network"] * has_network + list(settings["models"].keys() - {"network"})
    for_boxes = flattened(settings.pop("for_boxes", {}))
    if settings.get("detections") or settings.get("public_detections") or "model" in (settings.get("detector") or {}):
        settings = with_tuning(settings, {key: value for key, value in for_boxes.items() if is_number(value)})
    return with_models(settings, Path(settings["weights"])) if settings.get("weights") else settings


def is_for_launcher(override: str) -> bool:
    """Such a setting says where jobs run, and not what they do."""
    return bool(re.match(r"\+*(hydra[./]|(launcher|gpus|jobs_per_gpu)=)", override))


def with_models(settings: Settings, weights: Path) -> Settings:
    """A copy that uses a network file, or a folder with either model or both, and what was tuned with them."""
    settings = copy.deepcopy(settings)
    if not (kinds := ["network", "anomaly"] if "anomaly" in settings["models"] else settings["used_models"]):
        raise InputError(f"method={settings['choices']['method']} uses no model, so it takes no weights=.")
    # Of two networks, the later counts.
    paths = (weights / f"{kind}{suffix}" for kind in kinds for suffix in (".onnx", ".safetensors"))
    given = {kinds[0]: weights} if weights.is_file() else {path.stem: path for path in paths if path.is_file()}
    if not given:
        raise InputError(f"weights={weights} is neither a model file nor a folder with {kinds[0]}.safetensors in it.")
    for kind, path in given.items():
        settings["models"][kind] = str(path)
        settings = with_tuning(settings, read_header(path, kind)[1])
    return settings


def with_tuning(settings: Settings, tuning: Tuning) -> Settings:
    """A copy with these values, except where the user gave their own."""
    settings = copy.deepcopy(settings)
    for key in tuning.keys() & flattened(settings).keys() - set(settings["overridden"]):
        _assign(settings, key, tuning[key])
    if {"raise_score", "clear_score"} <= (alarm := settings.get("alarm") or {}).keys():
        alarm["clear_score"] = min(alarm["clear_score"], alarm["raise_score"])
    return settings


def counts_plain_frames(settings: Settings) -> bool:
    """Whether density is summed, over frames as they are. A benchmark's counting network knows nothing else."""
    return not settings.get("splitter") and not settings.get("preprocessor")


def is_exact(settings: Settings) -> bool:
    """Whether to do without shortcuts. Commands that have no such key never take any.

    Nor does blurring, which must hide each person from their very first frame.
    """
    return bool(settings.get("exact", True) or settings.get("blur"))


def _assign(settings: Settings, dotted_key: str, value: Any) -> None:
    *groups, key = dotted_key.split(".")
    functools.reduce(dict.__getitem__, groups, settings)[key] = value


def _check(settings: Settings) -> None:
    one_of("privacy", settings.get("privacy", "full"), ("full", "aggregate"))
    fps = settings.get("fps")
    if fps is not None and not (is_number(fps) and _FPS_RANGE[0] <= fps <= _FPS_RANGE[1]):
        raise InputError(f"fps must be a number from {_FPS_RANGE[0]} to {_FPS_RANGE[1]}, not '{fps}'.")
    one_of("device", settings.get("device", "auto"), _DEVICES)
    for key, lowest in _WHOLE_KEYS.items():
        if (value := settings.get(key)) is not None and not (is_number(value) and value >= lowest and value % 1 == 0):
            raise InputError(f"{key} must be a whole number from {lowest} up, not '{value}'.")
        settings |= {} if value is None else {key: int(value)}
    for key in _POSITIVE_KEYS:
        if (value := settings.get(key)) is not None and not (is_number(value) and value > 0):
            raise InputError(f"{key} must be a number above 0, not '{value}'.")
    for key in ("segment_s", "outage_s", "max_retry_s") if "live" in settings else ():
        if settings["live"][key] < _MIN_LIVE_S:
            raise InputError(f"live.{key} must be a number from {_MIN_LIVE_S} up, not '{settings['live'][key]}'.")
    if not 0 < settings.get("held_out", 0.2) <= 0.5:
        raise InputError(f"held_out must be a share above 0 and up to 0.5, not '{settings['held_out']}'.")
    if not isinstance(settings.get("seed", 0), int):
        raise InputError(f"seed must be a whole number, not '{settings['seed']}'.")


def _shipped_models(settings: Settings) -> dict[str, str]:
    choices = settings["choices"]
    models = {
        "network": SHIPPED_MODELS / (choices["benchmark"] if settings.get("fitted") else "") / "network.safetensors"
    }
    if counts_plain_frames(settings) and (counting := models["network"].with_stem("counting")).exists():
        models["network"] = counting
    if "classifier" in choices and (kind := settings.get("anomaly_kind", "anomaly")):
        descriptors, classifier = (settings.get(f"shipped_{g}", choices.get(g)) for g in ("descriptors", "classifier"))
        models[kind] = SHIPPED_MODELS / "anomaly" / f"{descriptors}-{classifier}.safetensors"
    return {kind: str(path) for kind, path in models.items()}
