"""`frames.csv`, `tracks.txt` and `events.csv`, written as results arrive."""

import csv
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

import numpy as np

from crowdlab.records import Event, FrameResult
from crowdlab.storage import mot_rows
from crowdlab.storage.atomic import replacing


class Tables:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files = ExitStack()
        # Line buffering keeps every row whole if the process is killed.
        self._frames, self._tracks, events = (
            self._files.enter_context((folder / name).open("w", buffering=1, encoding="utf-8", newline=""))
            for name in ("frames.csv", "tracks.txt", "events.csv")
        )
        self._frames.write("frame,time_s,count,anomaly_score,alarm\n")
        self._events = csv.writer(events, lineterminator="\n")
        self._events.writerow(field.name for field in fields(Event))

    def add(self, result: FrameResult) -> None:
        frame = result.frame
        self._frames.write(
            f"{frame.number},{frame.time_s:.4f},{result.count:.2f},{result.anomaly_score:.4f},{result.alarm:d}\n"
        )
        self._tracks.write(mot_rows.format_rows(frame.number, result.people))

    def add_event(self, event: Event) -> None:
        place = ("" if value is None else f"{value:.1f}" for value in (event.x, event.y))
        times = f"{event.start_s:.4f}", f"{event.end_s:.4f}"
        self._events.writerow([event.kind, *times, event.track_id, *place, f"{event.score:.4f}", event.reason])

    def close(self) -> None:
        self._files.close()

    def read_frames(self) -> np.ndarray:
        return np.loadtxt(self._folder / "frames.csv", delimiter=",", skiprows=1, ndmin=2)

    def read_tracks(self) -> np.ndarray:
        return mot_rows.read_table(self._folder / "tracks.txt")

    def replace_tracks(self, table: np.ndarray) -> None:
        with replacing(self._folder / "tracks.txt") as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            file.writelines(mot_rows.format_rows(*frame) for frame in mot_rows.by_frame(table).items())
