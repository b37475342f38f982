"""Hydra's part: our configs and a user's, joined with overrides whose keys and types are checked."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from crowdlab.assembly.plugins import drop_inherited, make_importable
from crowdlab.errors import InputError, suggestion
from crowdlab.storage.fingerprints import changed_s

_CONFIGS = "crowdlab.configs"
OWN_DATA = "own"
"""The benchmark that `data=` stands for."""
_COMPANIONS = {
    "tracker": ("smoother",),
    "counter": ("splitter",),
    "descriptors": ("observer",),
    "classifier": ("anomaly", "alarm"),
}
"""What a stage's file sets besides the stage. A user's file that leaves one out gets the default method's."""


@contextmanager
def config_loader(config_dir: str | None = None, overrides: Iterable[str] = ()) -> Iterator[Any]:
    """Hydra's, which also looks in `config_dir`. Its errors become ours."""
    # The caller may be a Hydra application itself, and Hydra allows one instance at a time.
    outer = GlobalHydra.instance().hydra
    GlobalHydra.instance().clear()
    try:
        with initialize_config_module(_CONFIGS, version_base="1.3"):
            loader = GlobalHydra.instance().config_loader()
            if config_dir:
                _add_folder(loader, Path(config_dir))
            yield loader
    except MissingConfigException as error:
        raise InputError(
            f"There is no {error.missing_cfg_file}; choose from: {', '.join(error.options or ())}."
        ) from error
    except (YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"A config in {config_dir} is not YAML in UTF-8: {' '.join(str(error).split())}") from error
    except (HydraException, ValueError, OmegaConfBaseException) as error:
        reason = str(error).splitlines()[0] if str(error) else repr(error.__cause__)
        advice = " To sweep, add -m; for a list, add brackets." * ("Ambiguous value" in reason or "Sweep" in reason)
        raise InputError(f"Cannot apply {' '.join(overrides)}: {reason}{advice}") from error
    finally:
        GlobalHydra.instance().hydra = outer


def composed(command: str, overrides: list[str], config_dir: str | None) -> dict[str, Any]:
    """With the name picked from each group, under `choices`."""
    with config_loader(config_dir, overrides) as loader:
        groups = set(loader.list_groups("")) - {"hydra", "launcher"}
        picks = [override for override in overrides if override.partition("=")[0] in groups]
        if command in ("eval", "train") and not any(pick.startswith("benchmark=") for pick in picks):
            names = ", ".join(n for n in loader.get_group_options("benchmark") if n not in (OWN_DATA, "clips"))
            raise InputError(f"Give your own data=PATH, or name a benchmark, as in benchmark=mall: {names}.")
        # Which keys exist depends on the stages picked, so those come first.
        picked = _config(command, picks, config_dir)
        choices = {group: name for group, name in picked.hydra.runtime.choices.items() if group in groups}
        for group, name in choices.items() if config_dir else ():
            _check_header(Path(str(config_dir), group, f"{name}.yaml"))
        defaults = flattened(_without_hydra(picked))
        check_keys(overrides, [*defaults, *choices], command)
        config = _without_hydra(_config(command, overrides, config_dir))
        _check_types(flattened(config), defaults)
        settings = _plain(config)
        if config_dir and (lacking := {n for g in choices for n in _COMPANIONS.get(g, ()) if n not in settings}):
            usual = _plain(_without_hydra(_config("run", [], None)))
            settings |= {name: usual[name] for name in sorted(lacking)}
    make_importable(settings, config_dir)
    drop_inherited(flattened(settings), defaults, {override.partition("=")[0].lstrip("+") for override in overrides})
    return settings | {"choices": choices}


def config_files(config_dir: str | None) -> list[Path]:
    ours = Path(str(files(_CONFIGS).joinpath("run.yaml"))).parent
    return [*ours.rglob("*.yaml"), *(Path(config_dir).absolute().glob("*/*.yaml") if config_dir else ())]


def flattened(config: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted names, groups included."""
    flat = {f"{prefix}{key}": value for key, value in config.items()}
    for key, value in list(flat.items()):
        if isinstance(value, Mapping):
            flat |= flattened(value, f"{key}.")
    return flat


def check_keys(overrides: Iterable[str], known: list[str], command: str) -> None:
    for key in (override.partition("=")[0] for override in overrides if override[0] != "+"):
        if key.startswith("~"):
            if key.count(".") < 2:
                raise InputError(f"{key[1:]} is needed, and cannot be removed.")
            continue
        if key not in known:
            adding = f"to add it, write +{key}=." * (f"{key.rpartition('.')[0]}._target_" in known)
            advice = suggestion(key, known, adding or f"see crowdlab {command} --help.")
            raise InputError(f"There is no setting '{key}'; {advice}")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _add_folder(loader: Any, folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"config_dir={folder} is not a folder.")
    for path in folder.glob("*/*.yaml"):
        if path.stem in loader.get_group_options(path.parent.name):
            raise InputError(f"{path} has the name of one of crowdlab's configs, which would hide it; rename it.")
    search_path = loader.get_search_path()
    search_path.prepend("config_dir", f"file://{folder.absolute()}", SearchPathQuery(provider="schema"))
    loader.repository.initialize_sources(search_path)


def _config(command: str, overrides: list[str], config_dir: str | None) -> DictConfig:
    """Not to be changed. Composing takes a quarter of a second, so it is kept until one of our configs is edited."""
    if config_dir:
        return _composed.__wrapped__(command, tuple(overrides), 0)
    return _composed(command, tuple(overrides), max(map(changed_s, config_files(None))))


@lru_cache(maxsize=256)
def _composed(command: str, overrides: tuple[str, ...], edited_s: float) -> DictConfig:
    return compose(command, list(overrides), return_hydra_config=True)


def _without_hydra(config: DictConfig) -> DictConfig:
    return OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])


def _check_header(path: Path) -> None:
    """Hydra would take the file for something else without a word."""
    if path.is_file():
        if not (text := path.read_text(encoding="utf-8").strip()):
            raise InputError(f"{path} is empty.")
        if re.search(r"\n\s*#\s*@package|^\ufeff\s*#\s*@package", text):
            raise InputError(
                f"{path} must have its '# @package' line first, with no comment or byte-order mark before it."
            )


def _plain(config: DictConfig) -> Any:
    return OmegaConf.to_container(config, resolve=True)


def _check_types(values: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key in values.keys() & defaults.keys():
        value, default = values[key], defaults[key]
        if isinstance(default, Mapping) and not isinstance(value, Mapping) and not _is_switched_off(key, value):
            raise InputError(f"{key} is a group of settings; change one of them, as in {key}.{list(default)[-1]}=...")
        if isinstance(default, bool) and value not in (True, False):
            raise InputError(f"{key} must be true or false, not '{value}'.")
        if is_number(default) and default >= 0 and not (is_number(value) and value >= 0):
            raise InputError(f"{key} must be a number from 0 up, not '{value}'.")


def _is_switched_off(key: str, value: Any) -> bool:
    return value is None and key.rpartition(".")[0] == "watchers"
