"""The frame loop. It knows what stages do, not which ones they are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from crowdlab.records import Event, Features, Findings, Frame, FrameResult, Moment, People, Sighting, Table, Verdict
from crowdlab.scene import Scene
from crowdlab.stopwatch import Stopwatch


class Preprocessor(Protocol):
    def prepare(self, frame: Frame) -> Frame: ...


class Detector(Protocol):
    def detect(self, frame: Frame) -> Sighting: ...


class Verifier(Protocol):
    def verify(self, frame: Frame, sighting: Sighting) -> People: ...


class Splitter(Protocol):
    def split(self, frame: Frame, sighting: Sighting, verified: People) -> People: ...


class Tracker(Protocol):
    def update(self, frame: Frame, candidates: People) -> People: ...


class Counter(Protocol):
    def count(self, frame: Frame, sighting: Sighting, people: People) -> float: ...


class Observer(Protocol):
    def observe(self, frame: Frame, sighting: Sighting, people: People) -> Any:
        """A view with a `time_s`, of the kind that the descriptors read; None skips the frame."""


class Descriptors(Protocol):
    meanings: dict[str, str]

    def describe(self, view: Any) -> Features: ...


class Judge(Protocol):
    def judge(self, features: Features) -> Verdict: ...


class Alarm(Protocol):
    def update(self, time_s: float, verdict: Verdict, people: People) -> tuple[Event, ...]: ...


class Trails(Protocol):
    def extend(self, frame: Frame, sighting: Sighting, people: People) -> None:
        """Adds to each person's recent past, which watchers then read."""


class Watcher(Protocol):
    def watch(self, moment: Moment) -> Findings:
        """A watcher may also have a `summary()`, which gives tables of the clip so far, by name."""


STAGES = (
    *("preprocessor", "detector", "verifier", "splitter", "tracker", "counter"),
    *("observer", "descriptors", "anomaly", "alarm", "trails"),
)


@dataclass
class Pipeline:
    """Stages remember earlier frames, so a pipeline serves one clip. A stage that is None is left out."""

    scene: Scene
    preprocessor: Preprocessor | None
    detector: Detector | None
    verifier: Verifier | None
    splitter: Splitter | None
    tracker: Tracker | None
    counter: Counter | None
    observer: Observer | None
    descriptors: Descriptors | None
    anomaly: Judge | None
    alarm: Alarm | None
    trails: Trails | None
    watchers: dict[str, Watcher]
    draw: bool = False
    """Whether results carry the pictures of the stages that have a `draw(image)` method."""
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    def run(self, frames: Iterable[Frame]) -> Iterator[FrameResult]:
        verdict = Verdict()
        for original in self.stopwatch.timing("reading", frames):
            with self.stopwatch("preprocessing"):
                blanked = self.scene.blank(original)
                frame = self.preprocessor.prepare(blanked) if self.preprocessor else blanked
            with self.stopwatch("detection"):
                sighting = self.detector.detect(frame) if self.detector else Sighting(People.nobody())
                sighting = self.scene.without_ignored(frame, sighting)
            with self.stopwatch("verification"):
                verified = self.verifier.verify(frame, sighting) if self.verifier else sighting.people
            with self.stopwatch("counting"):
                verified = self.splitter.split(frame, sighting, verified) if self.splitter else verified
                sighting = replace(sighting, verified=verified)
            with self.stopwatch("tracking"):
                people = self.tracker.update(frame, verified) if self.tracker else verified
            with self.stopwatch("counting"):
                count = self.counter.count(frame, sighting, people) if self.counter else len(people)
                count = count if self.detector else np.nan
            with self.stopwatch("descriptors"):
                view = self.observer.observe(frame, sighting, people) if self.observer else None
                features = self.descriptors.describe(view) if view and self.descriptors else None
            with self.stopwatch("anomaly"):
                verdict = self.anomaly.judge(features) if features and self.anomaly else verdict
                events = self.alarm.update(frame.time_s, verdict, people) if self.alarm else ()
            with self.stopwatch("events"):
                if self.trails:
                    self.trails.extend(frame, sighting, people)
                found = Findings(events, score=verdict.score)
                for watcher in self.watchers.values():
                    found += watcher.watch(Moment(frame, people, self.trails, view, verdict, found.events))
            drawings = self._drawn(blanked)
            yield FrameResult(
                original,
                people,
                count,
                found.score,
                found.events,
                features,
                sighting,
                drawings,
                found.readings,
                found.marks,
            )

    def summaries(self) -> dict[str, Table]:
        summaries = (watcher.summary() for watcher in self.watchers.values() if hasattr(watcher, "summary"))
        return {name: table for tables in summaries for name, table in tables.items() if table}

    def _drawn(self, frame: Frame) -> dict[str, np.ndarray]:
        if not self.draw or frame.image is None:
            return {}
        stages = (stage for name in STAGES if hasattr(stage := getattr(self, name), "draw"))
        return {name: picture for stage in stages for name, picture in stage.draw(frame.image).items()}
