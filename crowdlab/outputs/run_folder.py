"""A run's output folder: which files it gets, and when."""

from pathlib import Path
from types import TracebackType
from typing import Any, Protocol, Self

import numpy as np

from crowdlab.errors import InputError
from crowdlab.outputs.blurring import Blurring
from crowdlab.outputs.folders import output_files, write_json, write_record
from crowdlab.outputs.ground_tracks import write_ground_tracks
from crowdlab.outputs.pictures import Pictures
from crowdlab.outputs.report import write_report
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.tables import Tables
from crowdlab.pipeline import Pipeline
from crowdlab.records import Event, FrameResult
from crowdlab.video.source import Source


class Smoother(Protocol):
    def smooth(self, table: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray: ...


class RunFolder:
    """A context manager. However the run ends, the tables and the video so far are left readable."""

    def __init__(
        self, folder: Path, source: Source, settings: dict[str, Any], pipeline: Pipeline, smoother: Smoother | None
    ) -> None:
        self._folder, self._source, self._settings = folder, source, settings
        self._pipeline, self._smoother, self._stopwatch = pipeline, smoother, pipeline.stopwatch
        self._ongoing: dict[tuple, Event] = {}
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
        is_aggregate = self._settings["privacy"] == "aggregate"
        self._tables = Tables(self._folder, with_tracks=not is_aggregate)
        self._pictures = None if is_aggregate else self._new_pictures()
        return self

    def add(self, result: FrameResult) -> None:
        with self._stopwatch("outputs"):
            self._tables.add(result)
            self.summary.add(result, self._source.fps)
            self._end_events_except(result.events)
            if self._pictures:
                self._pictures.add(result)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._stopwatch("outputs"):
            self._end_events_except(())
            self._tables.close()
            if self._pictures:
                self._pictures.close()
            self.summary.tables = self._pipeline.summaries()
            if self.summary.tables:
                write_json(self._folder / "summary.json", self.summary.tables)
            if error is None:
                self._finish()
        self._write_record(finished=error is None)

    def _new_pictures(self) -> Pictures:
        detector = self._pipeline.detector
        whole = not (detector and getattr(detector, "finds_still_people", True))
        blurring = Blurring(self._pipeline.scene, whole=whole) if self._settings["blur"] else None
        render, masks = self._settings["render"], self._settings["masks"]
        return Pictures(self._folder, self._source.fps, render=render, masks=masks, blurring=blurring)

    def _finish(self) -> None:
        """What needs hindsight."""
        self.summary.events.sort(key=lambda event: event.start_s)
        self._tables.replace_events(self.summary.events)
        frames, scene = self._tables.read_frames(), self._pipeline.scene
        if (tracks := self._tables.read_tracks() if self._pipeline.detector else None) is not None:
            if self._smoother:
                tracks = self._smoother.smooth(tracks, frames["frame"], frames["time_s"])
                self._tables.replace_tracks(tracks)
            self.summary.tracks = len(np.unique(tracks[:, 1]))
            if scene.ground:
                write_ground_tracks(self._folder / "trajectories.txt", tracks, frames, scene.ground, self._source.fps)
        write_report(self._folder / "report.html", self._source, scene, self.summary, frames, tracks, self._pictures)

    def _end_events_except(self, events: tuple[Event, ...]) -> None:
        ongoing = {event.identity: event for event in events}
        for ended in (event for key, event in self._ongoing.items() if key not in ongoing):
            self._tables.add_event(ended)
            self.summary.events.append(ended)
        self._ongoing = ongoing

    def _write_record(self, *, finished: bool) -> None:
        source = {"name": self._source.name, "fps": self._source.fps, "problems": self._source.problems}
        seconds = {stage: round(seconds, 3) for stage, seconds in self._stopwatch.seconds.items()}
        facts = {"finished": finished, "source": source, "frames": self.summary.frames, "stage_seconds": seconds}
        write_record(self._folder, self._settings, self._settings["used_models"], facts)
