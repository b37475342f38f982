"""What all rules share: they follow each trail tick by tick, and give one event for each episode."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from crowdlab.events.episodes import Episodes
from crowdlab.events.trail import FEET, SEEN, TICKS_PER_S, TIME, Trail
from crowdlab.geometry.footing import Footing
from crowdlab.records import Event, Findings, Mark, Moment

_BRIDGE_S = 2.0


@dataclass(frozen=True)
class Sign:
    score: float
    reason: str
    since: np.ndarray | None = None
    """The sample at which it began, if that is before the latest."""
    subject: str = ""


class Rule(ABC):
    kind: ClassVar[str]
    yields_to_others: ClassVar = False
    """Whether someone whom an earlier rule has flagged is passed over."""

    def __post_init__(self) -> None:
        self._episodes = Episodes(_BRIDGE_S)
        self._memories: WeakKeyDictionary[Trail, dict[str, Any]] = WeakKeyDictionary()

    @abstractmethod
    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        """For one person's latest sample. `memory` is the rule's own, and lasts as long as that person's trail."""

    def watch(self, moment: Moment) -> Findings:
        flagged = {e.track_id for e in moment.events if e.end_s > moment.frame.time_s - 0.2 and self.yields_to_others}
        for trail in moment.trails.live:
            for past in trail.pasts():
                for sign in self.signs(past, self._memories.setdefault(trail, {}), moment.trails.footing):
                    if trail.track_id not in flagged:
                        self._episodes.note((trail, sign.subject), self._event(sign, past[-1], trail))
        self._episodes.close_before(moment.frame.time_s, frozenset(self._waiting(moment)))
        shown = (trail for trail, _ in self._episodes.open if trail.latest[TIME] == moment.frame.time_s)
        return Findings(self._episodes.events, marks=tuple(Mark.box(trail.box, self.kind) for trail in shown))

    def _waiting(self, moment: Moment) -> list[Any]:
        """Time out of sight does not end an episode."""
        return [
            (trail, subject)
            for (trail, subject), event in self._episodes.open.items()
            if trail in moment.trails.live
            and trail.samples[trail.samples[:, TIME] > event.end_s, SEEN].sum() < _BRIDGE_S * TICKS_PER_S
        ]

    def _event(self, sign: Sign, now: np.ndarray, trail: Trail) -> Event:
        start = now if sign.since is None else sign.since
        x, y = start[FEET].tolist()
        times_s = float(start[TIME]), float(now[TIME])
        return Event(self.kind, *times_s, trail.track_id, x, y, float(sign.score), sign.reason, sign.subject)


def score_of(value: float, threshold: float) -> float:
    """One half at the threshold, and 1 from twice that."""
    return min(1.0, value / (2 * threshold)) if threshold else 1.0
