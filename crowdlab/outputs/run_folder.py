"""A run's output folder: which files it gets, and when."""

from pathlib import Path
from types import TracebackType
from typing import Any, Protocol, Self

import numpy as np

from crowdlab.errors import InputError
from crowdlab.outputs.folders import output_files, write_record
from crowdlab.outputs.pictures import Pictures
from crowdlab.outputs.report import write_report
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.tables import Tables
from crowdlab.records import Event, FrameResult
from crowdlab.stopwatch import Stopwatch
from crowdlab.video.source import Source


class Smoother(Protocol):
    def smooth(self, table: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray: ...


class RunFolder:
    """A context manager. However the run ends, the tables and the video so far are left readable."""

    def __init__(
        self, folder: Path, source: Source, settings: dict[str, Any], smoother: Smoother | None, stopwatch: Stopwatch
    ) -> None:
        self._folder, self._source, self._settings = folder, source, settings
        self._smoother, self._stopwatch = smoother, stopwatch
        self._ongoing: dict[tuple[str, float, int | None], Event] = {}
        self.summary = Summary()

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True, exist_ok=True)
        stale = output_files(self._folder, "run")
        inputs = {Path(path).resolve() for path in (self._source.path, self._settings["detections"]) if path}
        if any({path.resolve(), path.parent.resolve()} & inputs for path in stale):
            raise InputError(f"This run would replace its own input in {self._folder}; choose another out=.")
        for path in stale:
            path.unlink()
        self._write_record(finished=False)
        self._tables = Tables(self._folder)
        wanted = {key: self._settings[key] for key in ("render", "masks", "blur")}
        self._pictures = Pictures(self._folder, self._source.fps, **wanted)
        return self

    def add(self, result: FrameResult) -> None:
        with self._stopwatch("outputs"):
            self._tables.add(result)
            self.summary.add(result, self._source.fps)
            self._end_events_except(result.events)
            self._pictures.add(result)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._stopwatch("outputs"):
            self._end_events_except(())
            self._tables.close()
            self._pictures.close()
            if error is None:
                frames, tracks = self._tables.read_frames(), self._tables.read_tracks()
                if self._smoother:
                    tracks = self._smoother.smooth(tracks, frames[:, 0], frames[:, 1])
                    self._tables.replace_tracks(tracks)
                self.summary.tracks = len(np.unique(tracks[:, 1]))
                write_report(self._folder / "report.html", self._source, self.summary, frames, tracks, self._pictures)
        self._write_record(finished=error is None)

    def _end_events_except(self, events: tuple[Event, ...]) -> None:
        ongoing = {(event.kind, event.start_s, event.track_id): event for event in events}
        for ended in (event for key, event in self._ongoing.items() if key not in ongoing):
            self._tables.add_event(ended)
            self.summary.events.append(ended)
        self._ongoing = ongoing

    def _write_record(self, *, finished: bool) -> None:
        source = {"name": self._source.name, "fps": self._source.fps, "problems": self._source.problems}
        seconds = {stage: round(seconds, 3) for stage, seconds in self._stopwatch.seconds.items()}
        models = (
            ["anomaly"]
            if self._settings["detections"] or "model" in self._settings["detector"]
            else ["network", "anomaly"]
        )
        facts = {"finished": finished, "source": source, "frames": self.summary.frames, "stage_seconds": seconds}
        write_record(self._folder, self._settings, models, facts)
