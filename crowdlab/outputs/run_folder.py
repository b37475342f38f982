"""A run's output folder: which files it gets, and when."""

import math
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from types import TracebackType
from typing import Any, Self

from crowdlab.interruptions import uninterrupted
from crowdlab.outputs import progress as progress_file
from crowdlab.outputs.blurring import Blurring
from crowdlab.outputs.figures import TrackMaps
from crowdlab.outputs.folders import write_json, write_record
from crowdlab.outputs.hindsight import Smoother, revise_tracks
from crowdlab.outputs.ongoing import Ongoing
from crowdlab.outputs.pictures import Pictures
from crowdlab.outputs.progress import Progress
from crowdlab.outputs.report import write_report
from crowdlab.outputs.tables import Tables, anonymous, read_frames
from crowdlab.pipeline import Pipeline
from crowdlab.records import Event, FrameResult
from crowdlab.storage import mot_rows
from crowdlab.video.source import Source

_SAVING_GAP_S = 1.0
_SAVING_SHARE = 0.02
"""Of the run's time, at most."""


class RunFolder:
    """A context manager. However the run ends, the tables and the video so far are left readable.

    The folder must be free, or hold just what `progress` speaks of. A live source's segment has no progress to save.
    """

    def __init__(
        self, folder: Path, source: Source, settings: dict[str, Any], pipeline: Pipeline, progress: Progress
    ) -> None:
        self.folder, self._source, self._settings = folder, source, settings
        self._pipeline, self._stopwatch = pipeline, pipeline.stopwatch
        self._progress, self.summary = progress, progress.summary
        self._is_aggregate, self._is_live = settings["privacy"] == "aggregate", getattr(source, "is_live", False)
        self._ongoing = Ongoing(progress.ongoing)
        self._latest: FrameResult | None = None
        """Unless it is only half written."""
        self._saving_s = -math.inf

    def __enter__(self) -> Self:
        self._write_record(finished=False)
        self._save_progress()
        self._pictures = None if self._is_aggregate else self._new_pictures()
        self._tables = Tables(self.folder, with_tracks=not self._is_aggregate, with_utc=self._is_live)
        self._tables.replace_events(self.summary.events)
        return self

    def add(self, result: FrameResult) -> None:
        """A frame that is done already adds only what the video lacks."""
        with uninterrupted(), self._stopwatch("outputs"):  # or the video could lose a frame that others build on
            self._latest = None
            if result.frame.number > self._progress.number:
                self._tables.add(result)
                self.summary.add(result, self._source.fps)
                self._end(self._ongoing.update(result.events)[1])
                self._latest = result
            if self._pictures:
                self._pictures.add(result)
            if self._latest and monotonic() >= self._saving_s:
                self._save_progress()

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        # Each step is tried, even on a full disk, and the first error is the one to tell.
        with uninterrupted(), self._stopwatch("outputs"), suppress(*[OSError] * bool(error)), ExitStack() as steps:
            steps.callback(self._write_record, finished=False)
            if self._pictures:
                steps.callback(self._pictures.close)
            steps.callback(self._tables.close)
            steps.callback(self._end_all)
            if self._latest:
                self._save_progress()

    def finish(self, smoother: Smoother | None) -> None:
        """What needs hindsight. It reads no stage, so another thread may do it."""
        # The tracks are replaced last, or a run that is resumed would smooth them twice.
        with self._stopwatch("outputs"), ExitStack() as replacements:
            if self._pictures:
                self._pictures.finish()
            frames, scene, maps = read_frames(self.folder), self._pipeline.scene, None
            backdrop = self._pictures.backdrop() if self._pictures else None
            if self._pictures and self._pipeline.detector:
                maps = TrackMaps(backdrop, self._pictures.size_px or mot_rows.reach_px(self.folder / "tracks.txt"))
                self.summary.tracks = revise_tracks(
                    self.folder, frames, self._source.fps, smoother, scene.ground, maps, replacements
                )
            write_report(self.folder, self._source, scene, self.summary, frames, self._pictures, backdrop, maps)
        self._write_record(finished=True)
        (self.folder / progress_file.FILE_NAME).unlink(missing_ok=True)

    def _new_pictures(self) -> Pictures:
        detector = self._pipeline.detector
        whole = not (detector and getattr(detector, "finds_still_people", True))
        blurring = Blurring(self._pipeline.scene, whole=whole) if self._settings["blur"] else None
        render, masks, start_s = self._settings["render"], self._settings["masks"], self.summary.start_s
        return Pictures(self.folder, self._source.fps, start_s, render=render, masks=masks, blurring=blurring)

    def _end(self, events: list[Event]) -> None:
        self.summary.events += events
        for event in events:
            self._tables.add_event(event)

    def _end_all(self) -> None:
        self.summary.problems = list(self._source.problems)
        self._end(self._ongoing.update(())[1])
        self.summary.events.sort(key=lambda event: event.start_s)
        self._tables.replace_events(self.summary.events)
        if tables := self._pipeline.summaries(self.summary.events):
            self.summary.tables = tables
            write_json(self.folder / "summary.json", tables)

    def _save_progress(self) -> None:
        if self._is_live:
            return
        start_s, progress, ongoing = monotonic(), self._progress, list(self._ongoing.events.values())
        if self._latest:
            frame = self._latest.frame
            progress = replace(progress, number=frame.number, time_s=frame.time_s, ongoing=ongoing)
            progress.summary = replace(self.summary, tables=self._pipeline.summaries(self.summary.events + ongoing))
            if self._is_aggregate:
                progress.ongoing = list(map(anonymous, ongoing))
                progress.summary.events = list(map(anonymous, self.summary.events))
        progress.save(self.folder)
        self._saving_s = start_s + max(_SAVING_GAP_S, (monotonic() - start_s) / _SAVING_SHARE)

    def _write_record(self, *, finished: bool) -> None:
        source = {"name": self._source.name, "fps": self._source.fps, "problems": self.summary.problems}
        seconds = {stage: round(seconds, 3) for stage, seconds in list(self._stopwatch.seconds.items())}
        facts = {"finished": finished, "source": source, "frames": self.summary.frames, "stage_seconds": seconds}
        write_record(
            self.folder, self._settings, self._settings["used_models"], facts | {"inputs": self._progress.inputs}
        )
