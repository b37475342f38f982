"""Keys that change with the source code behind a result: ours, and that of a user's own stages."""

import ast
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.metadata import version
from importlib.util import find_spec, resolve_name
from itertools import accumulate
from pathlib import Path
from typing import Any

from crowdlab.startup import IMPORTED_AT_S, callers_modules
from crowdlab.storage.fingerprints import changed_s, key_of

_PACKAGE = Path(__file__).parents[1]
_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "scikit-fuzzy", "deap", "opencv-python-headless", "mahotas", "av"),
    *("openvino", "torch", "timm", "segmentation-models-pytorch"),
)
_NEVER_UPSTREAM = ("cli.py", "commands", "sweeps", "comparison", "reproduction", "downloads")


def code_key(settings: Any = None, *, without: tuple[str, ...] = (), only: str = "") -> str:
    """Of the libraries, our packages, and each outside `_target_` in the settings with all that it imports.

    Where what runs may not be what the files say, the key matches no other.
    """
    outside = _outside_modules(settings)
    without = () if outside else without  # they may import any of ours
    return key_of(_own_key(without, only), list(map(_text_key, outside)), is_unfiled(settings) and uuid.uuid4().hex)


def saved_code_key(settings: Any) -> str:
    """Of the code that a new process would run."""
    return key_of(_own_text_key((), ""), list(map(_text_key, _outside_modules(settings))))


def code_files(settings: Any) -> list[Path]:
    """Those behind `saved_code_key`."""
    return _own_files((), "") + [Path(str(spec.origin)) for spec in _outside_modules(settings)]


def is_unfiled(settings: Any) -> bool:
    """Whether they name code that lives only in this process: the caller's, or a file's from before an edit."""
    loaded = (spec for spec in _outside_modules(settings) if spec.name in sys.modules)
    return any(target.startswith("__main__.") for target in outside_targets(settings)) or any(
        _is_edited(Path(str(spec.origin))) or (spec.name in callers_modules and not _is_installed(spec))
        for spec in loaded
    )


def outside_targets(settings: Any) -> Iterator[str]:
    if isinstance(settings, dict) and not str(target := settings.get("_target_", "crowdlab.")).startswith("crowdlab."):
        yield str(target)
    for value in settings.values() if isinstance(settings, dict) else settings if isinstance(settings, list) else ():
        yield from outside_targets(value)


@cache
def _own_key(without: tuple[str, ...], only: str) -> str:
    is_edited = any(map(_is_edited, _own_files(without, only)))
    return key_of(_own_text_key(without, only), is_edited and uuid.uuid4().hex)


@cache
def _own_text_key(without: tuple[str, ...], only: str) -> str:
    texts = [path.read_bytes() for path in _own_files(without, only)]
    return key_of(sys.version_info[:2], [version(name) for name in _LIBRARIES], texts)


@cache
def _own_files(without: tuple[str, ...], only: str) -> list[Path]:
    paths = sorted((_PACKAGE / only).rglob("*.py"))
    return [path for path in paths if path.relative_to(_PACKAGE).parts[0] not in without + _NEVER_UPSTREAM]


def _is_edited(path: Path) -> bool:
    return changed_s(path) > IMPORTED_AT_S


def _text_key(spec: ModuleSpec) -> str:
    """An installed package is not followed further, so the time of its installing stands for its other files."""
    path = Path(str(spec.origin))
    return key_of(spec.name, path.read_bytes(), _is_installed(spec) and path.stat().st_mtime_ns)


def _is_installed(spec: ModuleSpec) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(str(spec.origin)).parts)


def _outside_modules(settings: Any) -> list[ModuleSpec]:
    waiting, specs = list(outside_targets(settings)), dict[str, ModuleSpec | None]()
    while waiting:
        for name in accumulate(waiting.pop().split("."), "{}.{}".format):
            if name not in specs:
                specs[name] = spec = _spec_of(name)
                waiting += _imported_by(spec) if spec and not _is_installed(spec) else ()
    return [spec for _, spec in sorted(specs.items()) if spec]


def _spec_of(name: str) -> ModuleSpec | None:
    """None for our own modules, Python's, and names that are no file."""
    if name.partition(".")[0] not in {"crowdlab", "__main__", *sys.stdlib_module_names}:
        with suppress(Exception):  # it imports the parent, which may be a plain module, missing or broken
            if (spec := find_spec(name)) and spec.has_location and Path(str(spec.origin)).is_file():
                return spec
    return None


def _imported_by(spec: ModuleSpec) -> Iterator[str]:
    """Inside functions too."""
    with suppress(SyntaxError, ValueError, ImportError):  # it is compiled, or importing it will say what is wrong
        for node in ast.walk(ast.parse(Path(str(spec.origin)).read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), spec.parent)
                yield from (f"{module}.{alias.name}" for alias in node.names)
