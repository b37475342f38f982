"""Keys for things that are computed once and kept. A key changes whenever its result could."""

import hashlib
import inspect
import json
import os
import pickle
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.storage.finding import find_all
from crowdlab.storage.model_files import digest


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def content_key(*parts: Any) -> str:
    """Of values, arrays and records, and of the bytes of each file among them, wherever that file lies."""
    try:
        return key_of(_content(parts))
    except (
        RecursionError,
        pickle.PicklingError,
        TypeError,
    ):  # a user's object that cannot be read through matches nothing
        return key_of(uuid.uuid4())


def data_key(path: Path) -> str:
    """Of a file or a tree, by names, sizes and times of change."""
    return key_of(path.resolve(), files_key([path] if path.is_file() else _files_under(path)))


def files_key(files: list[Path]) -> str:
    return key_of([(file.name, (facts := file.stat()).st_size, facts.st_mtime_ns) for file in files])


def changed_s(path: Path) -> float:
    """When it last changed, which includes an older file being moved into its place. 0 if it is not there."""
    with suppress(OSError):
        return max((facts := path.stat()).st_mtime, facts.st_ctime)
    return 0.0


def array_key(array: np.ndarray) -> str:
    return key_of(array.shape, hashlib.sha256(array.tobytes()).hexdigest())


def _content(value: Any) -> Any:
    match value:
        case None | int() | float():
            return value
        case str():
            return value, os.path.isfile(value) and _content(Path(value))  # noqa: PTH113 (it never raises)
        case Path() if value.is_dir():
            return [(file.relative_to(value).parts, _content(file)) for file in _files_under(value)]
        case Path():
            return value.is_file() and _digest(value, *_stamp(value))
        case np.ndarray() | np.generic():
            values = _content(value.tolist()) if value.dtype.hasobject else hashlib.sha256(value.tobytes()).hexdigest()
            return value.dtype.str, value.shape, values
        case Mapping():
            folders = _folder_keys(value) if "_target_" in value else None
            return [(repr(key), _content(item)) for key, item in value.items()], folders
        case list() | tuple():
            return list(map(_content, value))
        case partial():
            return _content((value.func, value.args, value.keywords))
    if inspect.isroutine(value) or inspect.isclass(value):
        closure = [cell.cell_contents for cell in getattr(value, "__closure__", None) or ()]
        return value.__qualname__, _content((closure, inspect.ismethod(value) and value.__self__))
    if is_dataclass(value):
        return _content([type(value), *(getattr(value, field.name) for field in fields(value) if field.compare)])
    if hasattr(value, "files") and type(value).__module__.startswith("crowdlab."):  # a source, whatever it has read
        return _content((value.fps, value.files))
    return type(value).__qualname__, _content(vars(value)) if hasattr(value, "__dict__") else pickle.dumps(value)


def _folder_keys(setting: Any) -> Any:
    """A stage's settings may name folders that it reads. Those can be vast, so their files are not opened."""
    if isinstance(setting, Mapping | list):
        return list(map(_folder_keys, setting.values() if isinstance(setting, Mapping) else setting))
    is_folder = isinstance(setting, str) and os.path.isdir(setting)  # noqa: PTH112
    return data_key(Path(setting)) if is_folder and Path(setting).name not in ("", "..") else None


def _files_under(folder: Path) -> list[Path]:
    return [path for path in find_all(folder, "*") if path.is_file()]


def _stamp(path: Path) -> tuple[int, ...]:
    return (facts := path.stat()).st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


@cache
def _digest(path: Path, *stamp: int) -> str:
    return digest(path)
