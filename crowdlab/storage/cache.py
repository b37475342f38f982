"""Where things that can be rebuilt are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("CROWDLAB_CACHE") or user_cache_path("crowdlab"))
