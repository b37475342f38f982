"""From `key=value` overrides to checked settings."""

import difflib
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from crowdlab.errors import InputError
from crowdlab.storage.model_files import SHIPPED_MODELS

Settings = dict[str, Any]
"""Plain nested dictionaries, as `run.json` stores them."""

PATH_KEYS = ("out", "scene", "weights", "detections", "data_root", "from")
_LIST_KEYS = ("tables", "seeds", "sequences")
_DEVICES = ("auto", "cpu", "cuda")
_FPS_RANGE = (0.001, 1000)


def settings_from(overrides: Iterable[str] = (), command: str = "run") -> Settings:
    """Overrides are `key=value`. Paths bypass Hydra, whose grammar would reject or alter them."""
    paths, others = {}, []
    for override in overrides:
        key, _, value = override.partition("=")
        if key in _LIST_KEYS and not value.startswith("["):  # Hydra would take the commas for a sweep
            others.append(f"{key}=[{value}]")
        elif key not in PATH_KEYS:
            others.append(override)
        elif value:
            paths[key] = os.path.expanduser(value)  # noqa: PTH111 (unlike Path's, it never raises)
        else:
            raise InputError(f"{key}= needs a path.")
    settings = _compose(command, others)
    _check_keys(paths, list(settings), command)
    if command == "run" and (idle := [o for o in others if o.startswith(("selector.", "classifier."))]):
        raise InputError(f"{idle[0]} is a setting of fitting, and `run` loads a fitted model; it is for `eval`.")
    settings |= paths
    _check(settings)
    if "data_root" in settings:
        settings["data_root"] = settings["data_root"] or os.environ.get("CROWDLAB_DATA") or "datasets"
    if "weights" in settings:
        settings["models"] = _model_paths(settings)
    return settings


def _compose(command: str, overrides: list[str]) -> Settings:
    # The caller may be a Hydra application itself, and Hydra allows one instance at a time.
    outer = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with initialize_config_module("crowdlab.configs", version_base="1.3"):
            groups = (loader := GlobalHydra.instance().config_loader()).list_groups("")
            picks = [override for override in overrides if override.partition("=")[0] in groups]
            if command == "eval" and not any(pick.startswith("benchmark=") for pick in picks):
                names = loader.get_group_options("benchmark")
                raise InputError(f"Name a benchmark, as in benchmark=mall; choose from: {', '.join(names)}.")
            # Which keys exist depends on the stages picked, so those come first.
            picked = compose(command, picks, return_hydra_config=True)
            choices = {group: name for group, name in picked.hydra.runtime.choices.items() if group in groups}
            defaults = _flattened(OmegaConf.masked_copy(picked, [str(key) for key in picked if key != "hydra"]))
            _check_keys(overrides, [*defaults, *choices], command)
            config = compose(command, overrides)
            _check_types(_flattened(config), defaults)
            return _plain(config) | {"choices": choices}
    except MissingConfigException as error:
        raise InputError(
            f"There is no {error.missing_cfg_file}; choose from: {', '.join(error.options or ())}."
        ) from error
    except (HydraException, ValueError, OmegaConfBaseException) as error:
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


def _check_keys(overrides: Iterable[str], known: list[str], command: str) -> None:
    for key in (override.partition("=")[0] for override in overrides if override[0] != "+"):
        if key.startswith("~"):
            if key.count(".") < 2:
                raise InputError(f"{key[1:]} is needed, and cannot be removed.")
            continue
        if key not in known:
            nearest = difflib.get_close_matches(key, known, 1)
            advice = f"did you mean '{nearest[0]}'?" if nearest else f"see crowdlab {command} --help."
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
    fps, workers = settings.get("fps"), settings.get("workers")
    if fps is not None and not (_is_number(fps) and _FPS_RANGE[0] <= fps <= _FPS_RANGE[1]):
        raise InputError(f"fps must be a number from {_FPS_RANGE[0]} to {_FPS_RANGE[1]}, not '{fps}'.")
    if settings.get("device", "auto") not in _DEVICES:
        raise InputError(f"device must be one of {', '.join(_DEVICES)}, not '{settings['device']}'.")
    if workers is not None and not (isinstance(workers, int) and workers >= 1):
        raise InputError(f"workers must be a whole number from 1 up, not '{workers}'.")
    if not isinstance(settings.get("seed", 0), int):
        raise InputError(f"seed must be a whole number, not '{settings['seed']}'.")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _model_paths(settings: Settings) -> dict[str, str]:
    """`weights` is a network file, or a folder with either model or both. The shipped models fill the gaps."""
    choices = settings["choices"]
    paths = {
        "network": SHIPPED_MODELS / (choices["benchmark"] if settings.get("fitted") else "") / "network.safetensors",
        "anomaly": SHIPPED_MODELS / "anomaly" / f"{choices['descriptors']}-{choices['classifier']}.safetensors",
    }
    if settings["weights"]:
        path = Path(settings["weights"])
        given = {"network": path} if path.is_file() else {kind: path / f"{kind}.safetensors" for kind in paths}
        if not (found := {kind: file for kind, file in given.items() if file.is_file()}):
            raise InputError(f"weights={path} is neither a model file nor a folder with network.safetensors in it.")
        paths |= found
    return {kind: str(path) for kind, path in paths.items()}
