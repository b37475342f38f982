"""Keys for things that are computed once and kept. A key changes whenever its result could."""

import hashlib
import inspect
import json
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from hydra.utils import get_object

from crowdlab.storage.finding import find_all

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "opencv-python-headless", "openvino", "torch", "av")


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()[:24]


def data_key(path: Path) -> str:
    """Of a file or a tree, by names, sizes and times of change."""
    files = [path] if path.is_file() else [file for file in find_all(path, "*") if file.is_file()]
    return key_of(path.resolve(), files_key(files))


def files_key(files: list[Path]) -> str:
    return key_of([(file.name, (facts := file.stat()).st_size, facts.st_mtime_ns) for file in files])


def array_key(array: np.ndarray) -> str:
    return key_of(array.shape, hashlib.sha256(array.tobytes()).hexdigest())


def code_key(settings: Any, *, without: tuple[str, ...] = ()) -> str:
    """Of the libraries, our packages but those named, and the folder of each outside `_target_` in the settings."""
    outside = {path.parent for path in _outside_files(settings)}
    texts = [path.read_bytes() for folder in sorted(outside) for path in sorted(folder.glob("*.py"))]
    return key_of(_own_code_key(without), texts)


@cache
def _own_code_key(without: tuple[str, ...]) -> str:
    paths = (path for path in sorted(_PACKAGE.rglob("*.py")) if path.relative_to(_PACKAGE).parts[0] not in without)
    return key_of(sys.version_info[:2], [version(name) for name in _LIBRARIES], [path.read_bytes() for path in paths])


def _outside_files(settings: Any) -> Iterator[Path]:
    if isinstance(settings, dict):
        if not str(target := settings.get("_target_", "crowdlab.")).startswith("crowdlab."):
            yield Path(inspect.getfile(get_object(target)))
        for value in settings.values():
            yield from _outside_files(value)
