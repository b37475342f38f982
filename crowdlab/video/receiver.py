"""Takes in a feed on a thread of its own, reconnects, and drops what its reader is too slow for."""

from collections import deque
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Condition, Event, Thread
from time import monotonic
from typing import Protocol

from crowdlab.errors import InputError
from crowdlab.video.feeds import FeedError, NotLiveError, Shot, Shots

_FIRST_RETRY_S = 0.5
_MAX_WAITING_SHOTS = 60
_MAX_JUMP_S = 2.0
"""A sender's clock that gains more than this on ours between two shots has been reset."""
_BURST_GAP_S = 10.0
_BURST_PACE = 0.9
"""A burst is played out a little faster than it was filmed, so that no delay builds up."""


class Feed(Protocol):
    name: str
    fps: float

    def shots(self) -> Shots: ...


@dataclass(frozen=True)
class Arrival:
    number: int
    time_s: float
    utc: datetime
    clock_s: float
    """By `monotonic`."""
    shot: Shot


class Receiver:
    def __init__(self, feed: Feed, max_lag_s: float, outage_s: float, max_retry_s: float) -> None:
        self._feed, self._max_lag_s, self._outage_s, self._max_retry_s = feed, max_lag_s, outage_s, max_retry_s
        self._waiting: deque[Arrival] = deque(maxlen=_MAX_WAITING_SHOTS)
        self._changed, self._stopped = Condition(), Event()
        self._latest: Arrival | None = None
        self._number = 0
        self.problems: list[str] = []
        self.failure = ""
        """Why there is no connection now."""
        self.has_ended = self._is_recording = False
        Thread(target=self._keep_connected, name="crowdlab-receiver", daemon=True).start()

    def first(self) -> Arrival:
        """Waits for it, and leaves it to be taken."""
        with self._changed:
            while not (self._waiting or self.has_ended):
                self._changed.wait(0.25)  # on Windows, an endless wait would ignore Ctrl-C
            if self._is_recording:
                raise NotLiveError
            if not self._waiting:
                raise InputError(
                    f"Cannot read {self._feed.name}: {self.failure.rstrip('.')}. "
                    "Check that it is on, and its address, user and password."
                )
            return self._waiting[0]

    def take(self, timeout_s: float) -> Arrival | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.has_ended, timeout_s)
            return self._waiting.popleft() if self._waiting else None

    def patience_s(self, shot: Shot) -> float:
        """How long a silence after this shot is no outage."""
        return self._outage_s + _BURST_GAP_S * shot.comes_in_bursts

    def stop(self) -> None:
        self._stopped.set()

    def _keep_connected(self) -> None:
        retry_s = _FIRST_RETRY_S
        try:
            while not self._stopped.is_set():
                before = self._latest
                try:
                    self._receive()
                    self.failure = "the stream ended"
                except (FeedError, InputError) as error:
                    self.failure = str(error)
                except NotLiveError:
                    self._is_recording = True
                except Exception as error:  # whatever went wrong, the watch must go on, and show an outage
                    self.failure = type(error).__name__
                if not self._latest:  # an address that never worked is more likely mistyped than down
                    return
                retry_s = min(2 * retry_s, self._max_retry_s) if self._latest is before else _FIRST_RETRY_S
                self._stopped.wait(retry_s)
        finally:
            with self._changed:
                self.has_ended = True
                self._changed.notify_all()

    def _receive(self) -> None:
        previous = None
        with closing(self._feed.shots()) as shots:
            for shot in shots:
                if self._stopped.is_set():
                    return
                if shot.develop:
                    self._hand_over(previous := self._timed(shot, previous))
                elif previous:  # joining between two key frames is no damage
                    self._number += 1
                    self.problems.append(f"frame {self._number} is damaged")

    def _timed(self, shot: Shot, previous: Arrival | None) -> Arrival:
        """By the sender's clock while that can be believed. `previous` came over the same connection."""
        step_s = waited_s = monotonic() - self._latest.clock_s if self._latest else 0.0
        if previous and previous.shot.stamp_s is not None and shot.stamp_s is not None:
            stamped_s = shot.stamp_s - previous.shot.stamp_s
            if 0 < stamped_s < waited_s + _MAX_JUMP_S and waited_s < self.patience_s(shot):
                step_s = stamped_s
                self._stopped.wait(max(0.0, _BURST_PACE * step_s - waited_s) * shot.comes_in_bursts)
        time_s = self._latest.time_s + max(step_s, 1e-4) if self._latest else 0.0
        self._number += 1
        return Arrival(self._number, time_s, datetime.now(UTC), monotonic(), shot)

    def _hand_over(self, arrival: Arrival) -> None:
        with self._changed:
            while self._waiting and arrival.time_s - self._waiting[0].time_s > self._max_lag_s:
                self._waiting.popleft()
            self._waiting.append(arrival)
            self._latest, self.failure = arrival, ""
            self._changed.notify_all()
