"""From the words of a sweep to those of each job."""

import itertools
import math
import os

from hydra.core.override_parser.overrides_parser import OverridesParser

from crowdlab.assembly.composing import config_loader
from crowdlab.assembly.settings import LIST_KEYS, PATH_KEYS, TEXT_KEYS
from crowdlab.errors import InputError

PLACE_KEYS = ("out", "data_root", "workers", "overwrite", "resume", "cache")
"""They change no result, so they are never swept, and are no part of a job's name."""
_MAX_JOBS = 10_000


def by_key(overrides: list[str]) -> dict[str, str]:
    """Of two values for one key, the later counts."""
    return dict(override.partition("=")[::2] for override in overrides)


def expanded(overrides: list[str]) -> list[list[str]]:
    """Every combination, in Hydra's syntax: `a,b`, `range(3)`, `glob(*)` and the like."""
    latest = {override.partition("=")[0]: override for override in overrides}.values()
    config_dir = by_key(overrides).get("config_dir")
    with config_loader(config_dir and os.path.expanduser(config_dir), overrides) as loader:  # noqa: PTH111
        parser = OverridesParser.create(loader)
        choices = [list(dict.fromkeys(_choices(override, parser))) for override in latest]
    if not 0 < math.prod(map(len, choices)) <= _MAX_JOBS:
        raise InputError(f"A sweep must have from 1 to {_MAX_JOBS:,} jobs.")
    return list(map(list, itertools.product(*choices)))


def _choices(override: str, parser: OverridesParser) -> list[str]:
    key, _, value = override.partition("=")
    if key in PLACE_KEYS or "://" in value or (key in LIST_KEYS and not value.startswith("[")):
        return [override]
    if key in TEXT_KEYS:  # paths bypass the grammar, so commas divide one only if it does not exist as it is
        is_whole = key not in PATH_KEYS or key == "config_dir" or os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111
        return [override] if is_whole else [f"{key}={path}" for path in value.split(",")]
    if not (parsed := parser.parse_overrides([override])[0]).is_sweep_override():
        return [override]
    return [f"{key}={choice}" for choice in itertools.islice(parsed.sweep_string_iterator(), _MAX_JOBS + 1)]
