"""A camera as a source. It never ends, and where it has no picture to give it says so."""

import weakref
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic

from crowdlab.records import Event, Frame
from crowdlab.video.freezing import Freezing
from crowdlab.video.receiver import Arrival, Feed, Receiver

_TICK_S = 0.25
_USUAL_FPS = 25.0
"""Only a hint to the video encoder, where a feed states no rate. Nothing is timed by it."""


class LiveStream:
    """It connects when it is made, and can be read once. configs/run.yaml explains the settings."""

    is_live = True

    def __init__(self, feed: Feed, *, max_lag_s: float, outage_s: float, frozen_s: float, max_retry_s: float) -> None:
        self._receiver = Receiver(feed, max_lag_s, outage_s, max_retry_s)
        self.close = weakref.finalize(self, self._receiver.stop)
        self._frozen_s = frozen_s
        self._first = self._receiver.first()
        self.first_frame = _frame_of(self._first)
        self.name, self.fps = feed.name, feed.fps or _USUAL_FPS
        self.path: Path | None = None
        self.expected_frames: int | None = None
        self.problems = self._receiver.problems

    def __iter__(self) -> Iterator[Frame]:
        freezing, last = Freezing(self._frozen_s), self._first
        try:
            while True:
                has_ended = self._receiver.has_ended
                if arrival := self._receiver.take(_TICK_S):
                    frame = _frame_of(last := arrival)
                    if self._frozen_s and (since_s := freezing.since_s(frame)) is not None:
                        yield replace(frame, fault=_fault("frozen", since_s, frame.time_s, "the picture is stuck"))
                    elif not freezing.is_repeat:  # repeats would pass for calm, and what follows them for a jolt
                        yield frame
                elif has_ended:
                    return
                elif outage := self._outage_after(last):
                    freezing = Freezing(self._frozen_s)
                    yield Frame(last.number, outage.end_s, None, utc=datetime.now(UTC), fault=outage)
        finally:
            self.close()

    def _outage_after(self, last: Arrival) -> Event | None:
        silent_s, failure = monotonic() - last.clock_s, self._receiver.failure
        if not failure and silent_s < self._receiver.patience_s(last.shot) + 2 / self.fps:
            return None
        return _fault("outage", last.time_s, last.time_s + silent_s, f"no frames arrive: {failure or 'it is silent'}")


def _frame_of(arrival: Arrival) -> Frame:
    assert arrival.shot.develop
    return replace(arrival.shot.develop(arrival.number, arrival.time_s), utc=arrival.utc)


def _fault(kind: str, start_s: float, end_s: float, reason: str) -> Event:
    return Event(kind, start_s, end_s, None, None, None, 1.0, reason)
