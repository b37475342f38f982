"""The frame loop. It knows what stages do, not which ones they are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any, Protocol

import numpy as np

from crowdlab.ahead import ahead
from crowdlab.records import Event, Features, Findings, Frame, FrameResult, Moment, People, Sighting, Table, Verdict
from crowdlab.scene import Scene
from crowdlab.stopwatch import Stopwatch


class Preprocessor(Protocol):
    def prepare(self, frame: Frame) -> Frame: ...


class Pace(Protocol):
    def is_due(self, frame: Frame) -> bool:
        """Whether the detector looks at this frame. It must look at the first."""

    def note(self, frame: Frame, sighting: Sighting) -> None:
        """What the detector saw in a frame that was due."""

    def carry(self, frame: Frame, since_s: float, sighting: Sighting, people: People) -> tuple[Sighting, People]:
        """What the detector's last frame held, as it would be in this one."""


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
    @property
    def meanings(self) -> dict[str, str]: ...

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
        """A watcher may also have a `summary()` or `summary(events)`, which gives tables of the clip so far, by name.

        A resumed run hands the tables of the earlier one to `recall(tables)`, if there is such a method.
        """


STAGES = (
    *("preprocessor", "pace", "detector", "verifier", "splitter", "tracker", "counter"),
    *("observer", "descriptors", "anomaly", "alarm", "trails"),
)


@dataclass
class Pipeline:
    """Stages remember earlier frames, so a pipeline serves one clip. A stage that is None is left out."""

    scene: Scene
    preprocessor: Preprocessor | None
    pace: Pace | None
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
        """Reading and detection need nothing from the later stages, so each works ahead on a thread of its own."""
        # A live frame must not wait in a queue, and stages that draw what they saw last must keep in step.
        is_live, timed = getattr(frames, "is_live", False), self.stopwatch.timing("reading", frames)
        looks = map(self._look, timed if is_live else ahead(timed, _bytes_of))
        verdict, watched, found = Verdict(), Findings(), Findings()
        for original, blanked, frame, seen in (
            looks if is_live or self.draw else ahead(looks, lambda look: _bytes_of(look[0]))
        ):
            if original.fault:
                yield _unknown(original, (*found.lasting().events, original.fault), found.readings)
                continue
            if seen:
                sighting, people, count = self._follow(frame, seen)
                followed_s, followed = frame.time_s, (sighting, people)
            elif self.pace:
                with self.stopwatch("tracking"):
                    sighting, people = self.pace.carry(frame, frame.time_s - followed_s, *followed)
            with self.stopwatch("descriptors"):
                view = self.observer.observe(frame, sighting, people) if self.observer else None
                features = self.descriptors.describe(view) if view and self.descriptors else None
            with self.stopwatch("anomaly"):
                verdict = self.anomaly.judge(features) if features and self.anomaly else verdict
                events = self.alarm.update(frame.time_s, verdict, people) if self.alarm else ()
            with self.stopwatch("events"):
                moment = Moment(frame, people, self.trails, view, verdict, events)
                watched = self._watch(moment, sighting) if seen else watched.lasting()
            found = Findings(events, score=verdict.score) + watched
            yield FrameResult(
                original,
                people,
                count,
                found.score,
                found.events,
                features,
                sighting,
                self._drawn(blanked),
                found.readings,
                found.marks,
            )

    def _look(self, original: Frame) -> tuple[Frame, Frame, Frame, Sighting | None]:
        """The frame as read, blanked and prepared; and the sighting, unless the pace passes this frame over."""
        if original.fault:
            return original, original, original, None
        with self.stopwatch("preprocessing"):
            blanked = self.scene.blank(original)
            frame = self.preprocessor.prepare(blanked) if self.preprocessor else blanked
        with self.stopwatch("detection"):
            if self.pace and not self.pace.is_due(frame):
                return original, blanked, frame, None
            sighting = self.detector.detect(frame) if self.detector else Sighting(People.nobody())
            sighting = self.scene.without_ignored(frame, sighting)
            if self.pace:
                self.pace.note(frame, sighting)
        return original, blanked, frame, sighting

    def _follow(self, frame: Frame, sighting: Sighting) -> tuple[Sighting, People, float]:
        with self.stopwatch("verification"):
            verified = self.verifier.verify(frame, sighting) if self.verifier else sighting.people
        with self.stopwatch("counting"):
            verified = self.splitter.split(frame, sighting, verified) if self.splitter else verified
            sighting = replace(sighting, verified=verified)
        with self.stopwatch("tracking"):
            people = self.tracker.update(frame, verified) if self.tracker else verified
        with self.stopwatch("counting"):
            count = self.counter.count(frame, sighting, people) if self.counter else len(people)
        return sighting, people, count if self.detector else np.nan

    def _watch(self, moment: Moment, sighting: Sighting) -> Findings:
        if self.trails:
            self.trails.extend(moment.frame, sighting, moment.people)
        found = Findings()
        for watcher in self.watchers.values():
            found += watcher.watch(replace(moment, events=moment.events + found.events) if found.events else moment)
        return found

    def drop_unread_descriptors(self) -> None:
        """For a caller who never looks at `features`: only those that the anomaly model reads are then computed."""
        if hasattr(self.descriptors, "keep_only") and hasattr(self.anomaly, "meanings") and not self.draw:
            self.descriptors.keep_only(self.anomaly.meanings)  # type: ignore[union-attr]

    def summaries(self, events: list[Event]) -> dict[str, Table]:
        makers = (watcher.summary for watcher in self.watchers.values() if hasattr(watcher, "summary"))
        summaries = (make(events) if signature(make).parameters else make() for make in makers)
        return {name: table for tables in summaries for name, table in tables.items() if table}

    def recall(self, tables: dict[str, Table]) -> None:
        for watcher in self.watchers.values():
            if hasattr(watcher, "recall"):
                watcher.recall(tables)

    def _drawn(self, frame: Frame) -> dict[str, np.ndarray]:
        if not self.draw or frame.image is None:
            return {}
        stages = (stage for name in STAGES if hasattr(stage := getattr(self, name), "draw"))
        return {name: picture for stage in stages for name, picture in stage.draw(frame.image).items()}


def _unknown(frame: Frame, events: tuple[Event, ...], readings: dict[str, float]) -> FrameResult:
    """Losing the picture ends no episode."""
    nobody = People.nobody()
    return FrameResult(
        frame, nobody, np.nan, np.nan, events, None, Sighting(nobody), {}, dict.fromkeys(readings, np.nan)
    )


def _bytes_of(frame: Frame) -> int:
    return 0 if frame.image is None else frame.image.nbytes
