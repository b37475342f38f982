"""Where things that can be rebuilt are kept, within a size limit."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from io import BytesIO
from math import inf
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from crowdlab.errors import InputError
from crowdlab.storage.atomic import replacing

Arrays = dict[str, np.ndarray]

OUTPUTS = "outputs"
KINDS = {
    OUTPUTS: "a network's outputs for one picture",
    "descriptions": "a clip's descriptor rows",
    "mean_flow": "a clip's trivial anomaly score",
    "evaluations": "an evaluation that no seed changes",
    "teacher": "a hub detector's people in one picture",
    "networks": "a network, exported for the CPU",
}
_DEFAULT_LIMIT_GB = "10"
_FULL_SHARE, _UNCHECKED_SHARE = 0.9, 0.01
"""Of the limit. Listing the cache is slow, so each process writes a little between looks, and room is left for that."""
_ENTRY = re.compile(r"(\.[0-9a-f]{32}-)?[0-9a-f]{24}\.(npz|lock)")
"""Nothing else in the folder is ours to count or delete."""

_unchecked_bytes = inf


@dataclass(frozen=True)
class Entry:
    kind: str
    path: Path
    size_bytes: int
    used_s: float


def cache_folder() -> Path:
    return Path(os.environ.get("CROWDLAB_CACHE") or user_cache_path("crowdlab"))


def limit_bytes() -> float:
    text = os.environ.get("CROWDLAB_CACHE_GB") or _DEFAULT_LIMIT_GB
    with suppress(ValueError):
        if (limit_gb := float(text)) >= 0:
            return limit_gb * 1e9
    raise InputError(f"CROWDLAB_CACHE_GB must be a number from 0 up, as in 20, not '{text}'.")


def cached_arrays(kind: str, key: str, compute: Callable[[], Arrays], *, may_keep: bool = True) -> Arrays:
    """The arrays kept under this key. If they are missing or damaged, they are computed, and kept if there is room."""
    # Outputs come by the ten thousand, which is too many for one folder, and each is too quick to be worth a lock.
    path = cache_folder() / kind / (key[:2] if kind == OUTPUTS else "") / f"{key}.npz"
    if (arrays := _read(path)) is not None:
        return arrays
    if not may_keep:
        return compute()
    with ExitStack() as stack:
        if kind != OUTPUTS:  # a job that wants what another is computing waits for it
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(path.with_suffix(".lock")))
        if (arrays := _read(path)) is None:
            _write(path, arrays := compute())
    return arrays


def entries() -> Iterator[Entry]:
    for kind in KINDS:
        for folder, _, names in os.walk(cache_folder() / kind):
            for path in (Path(folder, name) for name in names if _ENTRY.fullmatch(name)):
                with suppress(FileNotFoundError):  # another process has just removed it
                    yield Entry(kind, path, (facts := path.stat()).st_size, facts.st_mtime)


def _read(path: Path) -> Arrays | None:
    # The archive has checksums, and damage to its headers raises errors of many kinds.
    with suppress(Exception), ZipFile(path) as archive:
        arrays = {name.removesuffix(".npy"): np.load(BytesIO(archive.read(name))) for name in archive.namelist()}
        with suppress(OSError):
            os.utime(path)
        return arrays or None
    return None


def _write(path: Path, arrays: Arrays) -> None:
    global _unchecked_bytes
    size_bytes, limit = sum(array.nbytes for array in arrays.values()), limit_bytes()
    with suppress(OSError):
        if size_bytes < _FULL_SHARE * limit:
            with replacing(path) as scratch:
                np.savez(scratch, **arrays)  # type: ignore[arg-type]
        if (_unchecked_bytes := _unchecked_bytes + size_bytes) > _UNCHECKED_SHARE * limit:
            _unchecked_bytes = 0
            _trim(_FULL_SHARE * limit)


def _trim(most_bytes: float) -> None:
    """Network outputs go first, since they save the least time for their size; and of each, the longest unused."""
    kept_bytes = 0
    for entry in sorted(entries(), key=lambda entry: (entry.kind == OUTPUTS, -entry.used_s)):
        if entry.size_bytes and (kept_bytes := kept_bytes + entry.size_bytes) > most_bytes:
            entry.path.unlink(missing_ok=True)
