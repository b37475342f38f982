"""The frame loop. It knows what stages do, not which ones they are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from crowdlab.records import CrowdView, Event, Features, Frame, FrameResult, People, Sighting, Verdict
from crowdlab.scene import Scene
from crowdlab.stopwatch import Stopwatch


class Detector(Protocol):
    def detect(self, frame: Frame) -> Sighting: ...


class Verifier(Protocol):
    def verify(self, frame: Frame, sighting: Sighting) -> People: ...


class Tracker(Protocol):
    def update(self, frame: Frame, candidates: People) -> People: ...


class Counter(Protocol):
    def count(self, frame: Frame, sighting: Sighting, people: People) -> float: ...


class Observer(Protocol):
    def observe(self, frame: Frame, sighting: Sighting, people: People) -> CrowdView | None: ...


class Descriptors(Protocol):
    meanings: dict[str, str]

    def describe(self, view: CrowdView) -> Features: ...


class Judge(Protocol):
    def judge(self, features: Features) -> Verdict: ...


class Alarm(Protocol):
    def update(self, time_s: float, verdict: Verdict, people: People) -> tuple[Event, ...]: ...


@dataclass
class Pipeline:
    """Stages remember earlier frames, so a pipeline serves one clip."""

    scene: Scene
    detector: Detector
    verifier: Verifier
    tracker: Tracker
    counter: Counter
    observer: Observer
    descriptors: Descriptors
    anomaly: Judge
    alarm: Alarm
    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    def run(self, frames: Iterable[Frame]) -> Iterator[FrameResult]:
        verdict = Verdict()
        for original in self.stopwatch.timing("reading", frames):
            with self.stopwatch("detection"):
                frame = self.scene.blank(original)
                sighting = self.scene.without_ignored(frame, self.detector.detect(frame))
            with self.stopwatch("verification"):
                candidates = self.verifier.verify(frame, sighting)
            with self.stopwatch("tracking"):
                people = self.tracker.update(frame, candidates)
            with self.stopwatch("counting"):
                count = self.counter.count(frame, sighting, people)
            with self.stopwatch("descriptors"):
                view = self.observer.observe(frame, sighting, people)
                features = self.descriptors.describe(view) if view else None
            with self.stopwatch("anomaly"):
                verdict = self.anomaly.judge(features) if features else verdict
                events = self.alarm.update(frame.time_s, verdict, people)
            yield FrameResult(original, people, count, verdict.score, events, features, sighting)
