"""`frames.csv`, `tracks.txt` and `events.csv`, written as results arrive."""

import csv
import itertools
import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from crowdlab.records import FRAME_COLUMNS, Event, Frame, FrameResult
from crowdlab.storage import mot_rows
from crowdlab.storage.atomic import replacing
from crowdlab.storage.delimited import as_text
from crowdlab.storage.row_file import RowFile

_EVENT_COLUMNS = ("kind", "start_s", "end_s", "track_id", "x", "y", "score", "reason")


class Tables:
    def __init__(self, folder: Path, *, with_tracks: bool, with_utc: bool) -> None:
        """Goes on from any rows of frames and tracks that are there. Events begin with `replace_events`."""
        self._folder, self._with_utc = folder, with_utc
        self._frames, self._events = RowFile(folder / "frames.csv"), RowFile(folder / "events.csv")
        self._tracks = RowFile(folder / "tracks.txt") if with_tracks else None
        self._latest = Frame(0, 0.0, None)

    def add(self, result: FrameResult) -> None:
        self._latest = frame = result.frame
        if frame.is_outage:
            return
        if self._tracks:  # first, so that a frame with a row has all its tracks
            self._tracks.write(mot_rows.format_rows(frame.number, result.people))
        if not self._frames.size_bytes:
            _write(self._frames, [[*FRAME_COLUMNS, *map(as_text, result.readings), *["utc"] * self._with_utc]])
        readings = (f"{round(value, 4):.10g}" for value in result.readings.values())
        figures = f"{frame.time_s:.4f}", f"{result.count:.2f}", f"{result.anomaly_score:.4f}", int(result.alarm)
        _write(self._frames, [[frame.number, *figures, *readings, *self._utc(frame.time_s)]])

    def add_event(self, event: Event) -> None:
        _write(self._events, [self._event_row(event)])

    def replace_events(self, events: list[Event]) -> None:
        self._events.close()  # Windows cannot replace an open file
        header = [*_EVENT_COLUMNS, *["start_utc", "end_utc"] * self._with_utc]
        with replacing(self._folder / "events.csv") as scratch, closing(RowFile(scratch)) as file:
            _write(file, [header, *map(self._event_row, events)])
        self._events = RowFile(self._folder / "events.csv")

    def close(self) -> None:
        for file in filter(None, (self._frames, self._events, self._tracks)):
            file.close()

    def _event_row(self, event: Event) -> list[object]:
        event = event if self._tracks else anonymous(event)
        place = ("" if value is None else f"{value:.1f}" for value in (event.x, event.y))
        times, words = (f"{event.start_s:.4f}", f"{event.end_s:.4f}"), as_text(event.reason)
        utc = self._utc(event.start_s, event.end_s)
        return [as_text(event.kind), *times, event.track_id, *place, f"{event.score:.4f}", words, *utc]

    def _utc(self, *times_s: float) -> list[str]:
        return [utc_at(time_s, self._latest) for time_s in times_s if self._with_utc]


def anonymous(event: Event) -> Event:
    """Ids and places would join into a track."""
    return event if event.track_id is None else replace(event, track_id=None, x=None, y=None)


def utc_at(time_s: float, frame: Frame) -> str:
    """In ISO 8601, reckoned from a live frame."""
    assert isinstance(frame.utc, datetime)
    moment = frame.utc + timedelta(seconds=time_s - frame.time_s)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def read_frames(folder: Path) -> dict[str, np.ndarray]:
    """The columns of numbers."""
    with (folder / "frames.csv").open(encoding="utf-8", newline="") as file:
        names = [name for name in next(csv.reader(file)) if name != "utc"]
        table = np.loadtxt(file, delimiter=",", ndmin=2, usecols=range(len(names)))
    return dict(zip(names, table.T, strict=True))


def cut_after(path: Path, number: int) -> int:
    """Drops the rows of later frames, and any broken one. Returns the last frame that has a row."""
    size_bytes = last = 0
    with path.open("rb") as file:
        for line in itertools.takewhile(lambda line: line.endswith(b"\n"), file):
            if (cell := line.partition(b",")[0]).isdigit():
                if int(cell) > number:
                    break
                last = int(cell)
            size_bytes += len(line)
    os.truncate(path, size_bytes)
    return last


def _write(file: RowFile, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(rows)
