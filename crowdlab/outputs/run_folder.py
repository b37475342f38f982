"""A run's output folder: which files it gets, and when."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import Any, Protocol, Self

import numpy as np

from crowdlab.errors import InputError
from crowdlab.outputs.pictures import Pictures
from crowdlab.outputs.report import write_report
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.tables import Tables
from crowdlab.records import Event, FrameResult
from crowdlab.stopwatch import Stopwatch
from crowdlab.storage.atomic import replacing
from crowdlab.storage.model_files import digest
from crowdlab.video.source import Source

FORMAT_VERSION = 1
_FILES = ("frames.csv", "tracks.txt", "events.csv", "annotated.mp4", "report.html", f"masks/{'[0-9]' * 6}*.png")
_LIBRARIES = ("crowdlab", "torch", "onnxruntime", "segmentation-models-pytorch", "numpy", "av")


class Smoother(Protocol):
    def smooth(self, table: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray: ...


def check_free(folder: Path, *, overwrite: bool) -> None:
    """Refuses a folder in which a run would replace something, unless asked to."""
    if not overwrite and (taken := _run_files(folder)):
        raise InputError(
            f"{folder} already holds {taken[0].relative_to(folder)}; choose another out=, or add overwrite=true."
        )


def _run_files(folder: Path) -> list[Path]:
    return [path for pattern in ("run.json", *_FILES) for path in folder.glob(pattern)]


class RunFolder:
    """A context manager. However the run ends, the tables and the video so far are left readable."""

    def __init__(
        self, folder: Path, source: Source, settings: dict[str, Any], smoother: Smoother, stopwatch: Stopwatch
    ) -> None:
        self._folder, self._source, self._settings = folder, source, settings
        self._smoother, self._stopwatch = smoother, stopwatch
        self._ongoing: dict[tuple[str, float, int | None], Event] = {}
        self.summary = Summary()

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True, exist_ok=True)
        stale = _run_files(self._folder)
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
                frames = self._tables.read_frames()
                tracks = self._smoother.smooth(self._tables.read_tracks(), frames[:, 0], frames[:, 1])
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
        record = {
            "format_version": FORMAT_VERSION,
            "finished": finished,
            "source": {"name": self._source.name, "fps": self._source.fps, "problems": self._source.problems},
            "frames": self.summary.frames,
            "seed": self._settings["seed"],
            "config": self._settings,
            "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
            "weights_sha256": {
                kind: digest(Path(path))
                for kind, path in self._settings["models"].items()
                if not (kind == "network" and self._settings["detections"])
            },
            "stage_seconds": {stage: round(seconds, 3) for stage, seconds in self._stopwatch.seconds.items()},
        }
        with replacing(self._folder / "run.json") as scratch:
            scratch.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
