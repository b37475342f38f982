"""Composes settings and builds stages from them, for the command and the Python API alike."""

import difflib
import itertools
import logging
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, InstantiationException, MissingConfigException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from crowdlab.errors import InputError
from crowdlab.pipeline import Pipeline
from crowdlab.scene import Scene
from crowdlab.segmentation.given import GivenDetections
from crowdlab.simulation.clip import BUILT_IN_SCENE, SimulatedClip
from crowdlab.storage.model_files import SHIPPED_MODELS
from crowdlab.video.opening import open_source
from crowdlab.video.source import Clock, Source

log = logging.getLogger(__name__)

Settings = dict[str, Any]
"""Plain nested dictionaries, as `run.json` stores them."""

PATH_KEYS = ("out", "scene", "weights", "detections", "data_root")
_MODEL_KINDS = ("network", "anomaly")
_DEVICES = ("auto", "cpu", "cuda")
_FPS_RANGE = (0.001, 1000)


def settings_from(overrides: Iterable[str] = ()) -> Settings:
    """Overrides are `key=value`. Paths bypass Hydra, whose grammar would reject or alter them."""
    paths, others = {}, []
    for override in overrides:
        key, _, value = override.partition("=")
        if key not in PATH_KEYS:
            others.append(override)
        elif value:
            paths[key] = os.path.expanduser(value)  # noqa: PTH111 (unlike Path's, it never raises)
        else:
            raise InputError(f"{key}= needs a path.")
    settings = _compose(others) | paths
    _check(settings)
    settings["models"] = {kind: str(_model_path(settings["weights"], kind)) for kind in _MODEL_KINDS}
    return settings


def source_from(settings: Settings, location: str | Path | None) -> Source:
    """Without a location: the frames of the detections if there are any, else the built-in scene."""
    if location is not None:
        return open_source(location, settings["fps"])
    if not settings["detections"]:
        return SimulatedClip(replace(BUILT_IN_SCENE, seed=BUILT_IN_SCENE.seed + int(settings["seed"])))
    if not settings["fps"]:
        raise InputError("Detections without their video have no frame rate; give it, as in fps=25.")
    path = Path(settings["detections"])
    return Clock(path.name, GivenDetections(path).last_frame, settings["fps"])


def pipeline_from(settings: Settings, **replacements: Any) -> Pipeline:
    """A fresh pipeline, for one clip. `replacements` are ready-made parts, by their names in `Pipeline`."""
    parts: dict[str, Any] = {"scene": Scene.read(Path(settings["scene"])) if settings["scene"] else Scene()}
    if settings["detections"]:
        parts["detector"] = GivenDetections(settings["detections"])
    parts |= replacements
    for name in ("detector", "verifier", "tracker", "counter", "observer", "descriptors", "anomaly", "alarm"):
        if name not in parts:
            parts[name] = stage_from(settings, name)
    return Pipeline(**parts)


def check_together(pipeline: Pipeline, source: Source) -> None:
    """Refuses parts that do not fit each other, before anything is written."""
    for frame in itertools.islice(source, 1):
        pipeline.scene.check_fits(frame)
    pipeline.anomaly.judge(dict.fromkeys(pipeline.descriptors.meanings, 0.0))
    if isinstance(pipeline.detector, GivenDetections):
        last, frames = pipeline.detector.last_frame, source.expected_frames
        if frames and last > frames:
            log.warning("The detections run to frame %d, but %s has about %d frames.", last, source.name, frames)


def stage_from(settings: Settings, name: str) -> Any:
    run_values = {
        "detector": {"weights": Path(settings["models"]["network"]), "device": settings["device"]},
        "anomaly": {"path": Path(settings["models"]["anomaly"])},
    }
    try:
        return instantiate(settings[name], _convert_="all", _partial_=True)(**run_values.get(name, {}))
    except (InstantiationException, TypeError) as error:
        raise InputError(f"Cannot build the {name}: {str(error.__cause__ or error).splitlines()[0]}") from error


def _compose(overrides: list[str]) -> Settings:
    # The caller may be a Hydra application itself, and Hydra allows one instance at a time.
    outer = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with initialize_config_module("crowdlab.configs", version_base="1.3"):
            defaults = _flattened(compose("run"))
            _check_keys(overrides, defaults)
            config = compose("run", overrides)
            _check_types(_flattened(config), defaults)
            return _plain(config)
    except MissingConfigException as error:
        raise InputError(
            f"There is no {error.missing_cfg_file}; choose from: {', '.join(error.options or ())}."
        ) from error
    except (HydraException, OmegaConfBaseException) as error:
        raise InputError(f"Cannot apply {' '.join(overrides)}: {str(error).splitlines()[0]}") from error
    finally:
        GlobalHydra.instance().hydra = outer


def _plain(config: DictConfig) -> Any:
    return OmegaConf.to_container(config, resolve=True)


def _flattened(config: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat = {f"{prefix}{key}": value for key, value in config.items()}
    for key, value in list(flat.items()):
        if isinstance(value, Mapping):
            flat |= _flattened(value, f"{key}.")
    return flat


def _check_keys(overrides: list[str], defaults: dict[str, Any]) -> None:
    known = [*defaults, "method"]
    for key in (override.partition("=")[0] for override in overrides if override[0] != "+"):
        if key.startswith("~"):
            if key.count(".") < 2:
                raise InputError(f"{key[1:]} is needed, and cannot be removed.")
            continue
        if key not in known:
            nearest = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean '{nearest[0]}'?" if nearest else "see crowdlab run --help."
            raise InputError(f"There is no setting '{key}'; {advice}")


def _check_types(values: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key in values.keys() & defaults.keys():
        value, default = values[key], defaults[key]
        if isinstance(default, Mapping) and not isinstance(value, Mapping):
            raise InputError(f"{key} is a group of settings; change one of them, as in {key}.{list(default)[-1]}=...")
        if isinstance(default, bool) and value not in (True, False):
            raise InputError(f"{key} must be true or false, not '{value}'.")
        if _is_number(default) and not (_is_number(value) and value >= 0):
            raise InputError(f"{key} must be a number from 0 up, not '{value}'.")


def _check(settings: Settings) -> None:
    fps = settings["fps"]
    if fps is not None and not (_is_number(fps) and _FPS_RANGE[0] <= fps <= _FPS_RANGE[1]):
        raise InputError(f"fps must be a number from {_FPS_RANGE[0]} to {_FPS_RANGE[1]}, not '{fps}'.")
    if settings["device"] not in _DEVICES:
        raise InputError(f"device must be one of {', '.join(_DEVICES)}, not '{settings['device']}'.")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _model_path(weights: str | None, kind: str) -> Path:
    """`weights` is a network file, or a folder with either model or both. The shipped models fill the gaps."""
    name = f"{kind}.safetensors"
    if weights is None:
        return SHIPPED_MODELS / name
    path = Path(weights)
    if path.is_file():
        return path if kind == "network" else SHIPPED_MODELS / name
    if not any((path / f"{other}.safetensors").is_file() for other in _MODEL_KINDS):
        raise InputError(f"weights={path} is neither a model file nor a folder with network.safetensors in it.")
    return path / name if (path / name).is_file() else SHIPPED_MODELS / name
