"""Where things that can be rebuilt are kept."""

import os
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from platformdirs import user_cache_path

from crowdlab.storage.atomic import replacing


def cache_folder() -> Path:
    return Path(os.environ.get("CROWDLAB_CACHE") or user_cache_path("crowdlab"))


def cached_arrays(
    kind: str, key: str, compute: Callable[[], dict[str, np.ndarray]], *, may_keep: bool = True
) -> dict[str, np.ndarray]:
    """The arrays kept under this key. If they are missing or damaged, they are computed, and kept if there is room."""
    path = cache_folder() / kind / f"{key}.npz"
    # The archive has checksums, and damage to its headers raises errors of many kinds.
    with suppress(Exception), ZipFile(path) as archive:
        return {name.removesuffix(".npy"): np.load(BytesIO(archive.read(name))) for name in archive.namelist()}
    arrays = compute()
    if may_keep:
        with suppress(OSError), replacing(path) as scratch:
            np.savez(scratch, **arrays)  # type: ignore[arg-type]
    return arrays
