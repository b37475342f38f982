"""Gives a crowd alarm the place that people flee from."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from crowdlab.events.escape.centre import AGREEING_DEG, deviations_deg, escape_centre, refined, spread_out
from crowdlab.events.trail import tick_at
from crowdlab.records import Event, Findings, Mark, Moment

_MIN_LINES, _DRAWN_LINES = 4, 40
_SETTLING_S = 0.8
"""At first people are still turning."""


class Flights(Protocol):
    def follow(self, moment: Moment) -> None: ...

    def lines(self) -> tuple[np.ndarray, np.ndarray]:
        """Points and directions, in pixels, of the last few seconds."""

    def over_ground(self, from_px: np.ndarray, to_px: np.ndarray) -> np.ndarray: ...


@dataclass
class EscapeLocator:
    flights: Flights
    neighbour_share: float
    search_s: float
    """The place is sought for this long after the alarm."""
    refine: bool
    """Whether the densest intersection gives way to a place that explains the lines better."""

    def __post_init__(self) -> None:
        if self.neighbour_share > 1:
            raise ValueError("neighbour_share must be at most 1.")
        self._event: Event | None = None
        self._marks: tuple[Mark, ...] = ()
        self._tick = 0

    def watch(self, moment: Moment) -> Findings:
        self.flights.follow(moment)
        if not (alarm := moment.alarm):
            self._event, self._marks = None, ()
            return Findings()
        time_s = moment.frame.time_s
        if _SETTLING_S <= time_s - alarm.start_s <= self.search_s and tick_at(time_s) > self._tick:
            self._tick = tick_at(time_s)
            self._locate(moment, alarm)
        return Findings((replace(self._event, end_s=time_s),) if self._event else (), marks=self._marks)

    def _locate(self, moment: Moment, alarm: Event) -> None:
        points_px, directions = self.flights.lines()
        if len(points_px) < _MIN_LINES:
            return
        size_px = points_px.max(axis=0) if (image := moment.frame.image) is None else np.array(image.shape[1::-1])
        if (centre_px := escape_centre(points_px, directions, size_px, self.neighbour_share)) is None:
            return
        centre_px = refined(centre_px, points_px, directions, size_px) if self.refine else centre_px
        away = self.flights.over_ground(np.broadcast_to(centre_px, points_px.shape), points_px)
        ways = self.flights.over_ground(points_px - directions, points_px)
        if not spread_out(away, ways):
            return
        agreeing = float((deviations_deg(away, ways) < AGREEING_DEG).mean())
        reason = f"{agreeing:.0%} of the lines of flight lead away from here"
        x, y = centre_px.tolist()
        self._event = Event("escape_center", alarm.start_s, alarm.end_s, None, x, y, agreeing, reason)
        backs_px = directions * (np.hypot(*(points_px - centre_px).T) / np.hypot(*directions.T).clip(1e-9))[:, None]
        drawn = np.stack([points_px, points_px - backs_px], axis=1)[:: 1 + len(points_px) // _DRAWN_LINES]
        self._marks = (*map(Mark, drawn), Mark(centre_px[None], "escape centre", is_alert=True))
