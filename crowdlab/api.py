"""The Python interface."""

import json
import warnings
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crowdlab.assembly import TEXT_KEYS, check_together, pipeline_from, settings_from, source_from
from crowdlab.conversions import data_frame
from crowdlab.errors import InputError
from crowdlab.records import FrameResult
from crowdlab.startup import note_callers_modules
from crowdlab.storage.code_keys import outside_targets
from crowdlab.video.source import Source

if TYPE_CHECKING:
    from crowdlab.evaluation.result import Evaluation

_OUTPUT_KEYS = {"out", "overwrite", "render", "masks", "blur", "workers", "resume"}


def analyze(source: str | PathLike[str] | Source | None = None, **settings: Any) -> Iterator[FrameResult]:
    """Streams one causal result per frame, and writes no files.

    `source` is a video file, a folder of frames, a stream's address, `"webcam:0"` or a `SimulatedClip`;
    without one, the built-in scene.
    `settings` are the keys of `crowdlab run`, as in `fps=10` or `tracker={"memory_s": 3}`.
    Bad input raises `InputError` from this call, before the first result. Damage is reported by a warning at the end.
    """
    if unusable := sorted(_OUTPUT_KEYS & settings.keys()):
        raise InputError(f"analyze() writes no files, so it takes no {', '.join(unusable)}; see FrameResult.")
    resolved = settings_from(_overrides(settings))
    if isinstance(source, str | PathLike) or source is None:
        source = source_from(resolved, source if source is None or isinstance(source, str) else Path(source))
    if not isinstance(source, Source):
        raise InputError(f"A source is a path, an address, 'webcam:0' or a SimulatedClip, not {type(source).__name__}.")
    pipeline = pipeline_from(resolved)
    check_together(pipeline, source)
    return _warning_of_damage(pipeline.run(source), source)


def evaluate(**settings: Any) -> "Evaluation":
    """Scores a method, and writes no files. `settings` are the keys of `crowdlab eval`, as in `benchmark="umn"`."""
    from crowdlab.evaluation import running  # `analyze` should not wait for scikit-learn

    if unusable := sorted({"out", "overwrite"} & settings.keys()):
        raise InputError(f"evaluate() writes no files, so it takes no {', '.join(unusable)}.")
    note_callers_modules()
    resolved = settings_from(_overrides(settings), "eval")
    # Workers outlive a call, so they may have an earlier text of the caller's files.
    return running.evaluate(resolved | ({"workers": 1} if any(outside_targets(resolved)) else {}))


def table(
    *folders: str | PathLike[str], baseline: str | None = None, metrics: Sequence[str] = (), over: Sequence[str] = ()
) -> Any:
    """The `table.csv` of `crowdlab table`, as a pandas DataFrame."""
    from crowdlab.comparison.pages import records_of
    from crowdlab.comparison.tables import tables_under

    tables, remarks = tables_under(list(map(Path, folders or ["."])), baseline, list(metrics), list(over))
    for remark in [*remarks, *(caution for own in tables for caution in own.cautions)]:
        warnings.warn(remark, stacklevel=2)
    return data_frame(records_of(tables))


def _warning_of_damage(results: Iterator[FrameResult], source: Source) -> Iterator[FrameResult]:
    yield from results
    if source.problems:
        warnings.warn(f"{source.name} is damaged: {'; '.join(source.problems[-5:])}", stacklevel=2)


def _overrides(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _overrides(value, f"{prefix}{key}.")
        elif value is not None or prefix == "watchers.":
            text = value if prefix + key in TEXT_KEYS else json.dumps(value, default=float, ensure_ascii=False)
            yield f"{prefix}{key}={text}"
