"""`frames.csv`, `tracks.txt` and `events.csv`, written as results arrive."""

import csv
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from crowdlab.records import Event, FrameResult
from crowdlab.storage import mot_rows
from crowdlab.storage.atomic import replacing

_FRAME_COLUMNS = ("frame", "time_s", "count", "anomaly_score", "alarm")
_EVENT_COLUMNS = ("kind", "start_s", "end_s", "track_id", "x", "y", "score", "reason")


class Tables:
    def __init__(self, folder: Path, *, with_tracks: bool) -> None:
        self._folder, self._files = folder, ExitStack()
        self._frames, self._events = (
            csv.writer(self._begun(name), lineterminator="\n") for name in ("frames.csv", "events.csv")
        )
        self._tracks = self._begun("tracks.txt") if with_tracks else None
        self._events.writerow(_EVENT_COLUMNS)
        self._columns: tuple[str, ...] = ()

    def add(self, result: FrameResult) -> None:
        if not self._columns:
            self._columns = (*_FRAME_COLUMNS, *result.readings)
            self._frames.writerow(self._columns)
        frame, readings = result.frame, (f"{round(value, 4):.10g}" for value in result.readings.values())
        figures = f"{frame.time_s:.4f}", f"{result.count:.2f}", f"{result.anomaly_score:.4f}", int(result.alarm)
        self._frames.writerow([frame.number, *figures, *readings])
        if self._tracks:
            self._tracks.write(mot_rows.format_rows(frame.number, result.people))

    def add_event(self, event: Event) -> None:
        self._events.writerow(self._event_row(event))

    def close(self) -> None:
        self._files.close()

    def read_frames(self) -> dict[str, np.ndarray]:
        table = np.loadtxt(self._folder / "frames.csv", delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")
        return dict(zip(self._columns, table.T, strict=True))

    def read_tracks(self) -> np.ndarray | None:
        return mot_rows.read_own_table(self._folder / "tracks.txt") if self._tracks else None

    def replace_tracks(self, table: np.ndarray) -> None:
        with replacing(self._folder / "tracks.txt") as scratch, _opened(scratch) as file:
            file.writelines(mot_rows.format_rows(*frame) for frame in mot_rows.by_frame(table).items())

    def replace_events(self, events: list[Event]) -> None:
        with replacing(self._folder / "events.csv") as scratch, _opened(scratch) as file:
            csv.writer(file, lineterminator="\n").writerows([_EVENT_COLUMNS, *map(self._event_row, events)])

    def _begun(self, name: str) -> TextIO:
        # Line buffering keeps every row whole if the process is killed.
        return self._files.enter_context(_opened(self._folder / name, buffering=1))

    def _event_row(self, event: Event) -> list[object]:
        if not self._tracks and event.track_id is not None:  # ids and places would join into a track
            event = replace(event, track_id=None, x=None, y=None)
        place = ("" if value is None else f"{value:.1f}" for value in (event.x, event.y))
        times = f"{event.start_s:.4f}", f"{event.end_s:.4f}"
        return [event.kind, *times, event.track_id, *place, f"{event.score:.4f}", event.reason]


def _opened(path: Path, buffering: int = -1) -> TextIO:
    return path.open("w", buffering, encoding="utf-8", errors="replace", newline="")
