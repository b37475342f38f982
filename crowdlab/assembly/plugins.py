"""Lets a user's own classes stand in for ours."""

import pkgutil
import sys
from importlib import invalidate_caches
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from crowdlab.errors import InputError
from crowdlab.storage.code_keys import outside_targets


def make_importable(settings: dict[str, Any], config_dir: str | None) -> None:
    """Their files may lie in the config folder or the current one. These come last, so that they hide no library."""
    if targets := list(outside_targets(settings)):
        folders = (str(Path(folder).absolute()) for folder in (config_dir, ".") if folder)
        sys.path += [folder for folder in folders if folder not in sys.path]
        invalidate_caches()
    for target in targets:
        _found(target)


def drop_inherited(values: dict[str, Any], defaults: dict[str, Any], overridden: set[str]) -> None:
    """A class that replaces another by `_target_` keeps only the settings that it takes. Both dicts are flattened."""
    for group in (key.removesuffix("._target_") for key in overridden & defaults.keys() if key.endswith("._target_")):
        parameters = signature(_found(values[group]["_target_"])).parameters
        if all(parameter.kind != Parameter.VAR_KEYWORD for parameter in parameters.values()):
            for name in values[group].keys() - parameters.keys():
                if f"{group}.{name}" not in overridden and not name.startswith("_"):
                    del values[group][name]


def _found(target: str) -> Any:
    try:
        return pkgutil.resolve_name(target)
    except Exception as error:  # importing runs the user's file
        advice = " Put its file in the current folder, or in config_dir=." * isinstance(error, ModuleNotFoundError)
        raise InputError(f"Cannot import {target}: {type(error).__name__}: {error}.{advice}") from error
