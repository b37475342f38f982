"""Where things that can be rebuilt are kept."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from crowdlab.storage.atomic import replacing


def cache_folder() -> Path:
    return Path(os.environ.get("CROWDLAB_CACHE") or user_cache_path("crowdlab"))


def cached_arrays(kind: str, key: str, compute: Callable[[], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """The arrays kept under this key. If they are missing or damaged, they are computed and kept."""
    path = cache_folder() / kind / f"{key}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as saved:
        return dict(saved)
    arrays = compute()
    with replacing(path) as scratch:
        np.savez(scratch, **arrays)  # type: ignore[arg-type]
    return arrays
