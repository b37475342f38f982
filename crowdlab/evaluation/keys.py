"""What a job's results depend on, so that it is done again exactly when one of those things changes."""

from pathlib import Path
from typing import Any

from crowdlab.assembly import Settings
from crowdlab.storage.fingerprints import content_key

_IDLE = {"out", "overwrite", "resume", "workers", "cache", "overridden", "data_root", "data", "config_dir", "weights"}
"""They change no result, or only say where things lie."""
_PATHS = ("scene", "examples", "detections")


def inputs_key(settings: Settings, data: Any) -> str:
    """Of the settings, the models and the loaded data. The code has a key of its own."""
    paths = {key: Path(settings[key]) for key in _PATHS if settings.get(key)}
    models = {kind: Path(path) for kind, path in settings["models"].items()}
    used = {key: value for key, value in sorted(settings.items()) if key not in _IDLE}
    return content_key(used | paths | {"models": models}, data)
