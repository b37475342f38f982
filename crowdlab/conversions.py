"""Results in the forms of other libraries, which are imported only when asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib import import_module
from typing import Any

import numpy as np

from crowdlab.errors import missing_extra, one_of
from crowdlab.records import FRAME_COLUMNS, UNTRACKED, Event, FrameResult, People

_COLUMNS = {
    "frames": list(FRAME_COLUMNS),
    "people": ["frame", "time_s", "id", "x1", "y1", "x2", "y2", "score"],
    "features": ["frame", "time_s"],
    "events": list(Event.__dataclass_fields__),
}


def to_pandas(results: Iterable[FrameResult], table: str = "frames") -> Any:
    """A DataFrame of what `analyze` gave: its `frames`, `people`, `features` or `events`. It holds no pictures."""
    one_of("table", table, _COLUMNS)
    library("pandas")  # before a long analysis, and not after it
    if table == "events":
        rows = list({event.identity: asdict(event) for result in results for event in result.events}.values())
    else:
        rows = [row for result in results for row in _rows_of(result, table)]
    return data_frame(rows, columns=None if rows else _COLUMNS[table])


def to_supervision(people: People) -> Any:
    """`supervision.Detections`, with track ids if everyone has one."""
    return library("supervision").Detections(
        xyxy=people.boxes.copy(),
        confidence=people.scores.copy(),
        class_id=np.zeros(len(people), int),
        tracker_id=None if UNTRACKED in people.ids else people.ids.copy(),
        data={"class_name": np.full(len(people), "person")},
    )


def data_frame(content: Any, **options: Any) -> Any:
    return library("pandas").DataFrame(content, **options)


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise missing_extra(f"Converting to {name}", "notebooks") from error


def _rows_of(result: FrameResult, table: str) -> Iterator[dict[str, Any]]:
    when, people = (result.frame.number, result.frame.time_s), result.people
    if table == "frames":
        yield (
            dict(zip(_COLUMNS[table], (*when, result.count, result.anomaly_score, result.alarm), strict=True))
            | result.readings
        )
    elif table == "features" and result.features:
        yield dict(zip(_COLUMNS[table], when, strict=True)) | result.features
    elif table == "people":
        for person, box, score in zip(people.ids, people.boxes, people.scores, strict=True):
            yield dict(zip(_COLUMNS[table], (*when, person, *box, score), strict=True))
