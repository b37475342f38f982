"""People per zone, how long each stays, and zones that are too full."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from crowdlab.events.episodes import Episodes
from crowdlab.events.site.visits import Visitor
from crowdlab.events.trail import FEET, TIME, Trail
from crowdlab.records import Event, Findings, Mark, Moment, Table
from crowdlab.scene import Scene, Zone

_BRIDGE_S, _LATELY_S = 2.0, 0.6
_MIN_AGE_TICKS = 5
"""A briefer trail is a false detection, and no visitor."""


@dataclass
class Zones:
    scene: Scene
    over_limit_s: float
    """How long a zone must hold too many."""

    def __post_init__(self) -> None:
        self._visitors: WeakKeyDictionary[Trail, list[Visitor]] = WeakKeyDictionary()
        self._visits: dict[tuple[Trail, str], Event] = {}
        self._crowding = Episodes(_BRIDGE_S)
        self._over_since_s: dict[str, float] = {}
        self._most: dict[str, int] = defaultdict(int)

    def watch(self, moment: Moment) -> Findings:
        if not self.scene.zones:
            return Findings()
        visits = self._visits_now(moment.trails.live)
        self._crowding.close_before(moment.frame.time_s)
        readings: dict[str, float] = {}
        marks = []
        # One missed detection must not end an episode.
        lately_px = np.array(
            [t.latest[FEET] for t in moment.trails.live if moment.frame.time_s - t.latest[TIME] <= _LATELY_S]
        )
        for zone in self.scene.zones:
            readings[f"zone_{zone.name}"] = people = int(zone.holds(moment.people.feet_px).sum())
            self._most[zone.name] = max(self._most[zone.name], people)
            self._check_limit(zone, lately_px, moment.frame.time_s)
            is_alert = zone.name in self._crowding.open or (zone.restricted and people > 0)
            marks.append(Mark(zone.polygon, f"{zone.name}: {people}", is_alert, is_closed=True))
        return Findings(visits + self._crowding.events, readings, tuple(marks))

    def summary(self, events: list[Event]) -> dict[str, Table]:
        rows = []
        for name in (zone.name for zone in self.scene.zones):
            stays_s = [
                event.end_s - event.start_s for event in events if (event.kind, event.subject) == ("dwell", name)
            ]
            mean_s, longest_s = (round(float(pool(stays_s)), 1) if stays_s else None for pool in (np.mean, np.max))
            dwell = {"mean_dwell_s": mean_s, "longest_dwell_s": longest_s}
            rows.append({"zone": name, "most_people": self._most[name], "visits": len(stays_s)} | dwell)
        return {"zones": rows}

    def recall(self, tables: dict[str, Table]) -> None:
        self._most |= {row["zone"]: row["most_people"] for row in tables.get("zones", ())}

    def _visits_now(self, trails: list[Trail]) -> tuple[Event, ...]:
        """Those going on, and those that ended since the frame before."""
        ended = [self._visits.pop(key) for key in list(self._visits) if key[0] not in trails]
        for trail in trails:
            if (visitors := self._visitors.get(trail)) is None:
                visitors = self._visitors[trail] = [Visitor(zone) for zone in self.scene.zones]
            for past in trail.pasts():
                for zone, visitor in zip(self.scene.zones, visitors, strict=True):
                    key = trail, zone.name
                    if visitor.is_visiting(past) and trail.age_ticks >= _MIN_AGE_TICKS:
                        track_id = self._visits[key].track_id if key in self._visits else trail.track_id
                        self._visits[key] = _dwell(zone.name, np.asarray(visitor.entry), past[-1, TIME], track_id)
                    elif visitor.entry is None and key in self._visits:
                        ended.append(self._visits.pop(key))
        return (*ended, *self._visits.values())

    def _check_limit(self, zone: Zone, feet_px: np.ndarray, time_s: float) -> None:
        if zone.max_people is None or (people := int(zone.holds(feet_px).sum())) <= zone.max_people:
            self._over_since_s.pop(zone.name, None)
            return
        since_s = self._over_since_s.setdefault(zone.name, time_s)
        if time_s - since_s >= self.over_limit_s - 1e-3 or zone.name in self._crowding.open:
            x, y = zone.polygon.mean(axis=0).tolist()
            reason = f"{people} people in zone {zone.name}, whose limit is {zone.max_people}"
            score = people / (people + max(zone.max_people, 1))
            self._crowding.note(zone.name, Event("overcrowding", since_s, time_s, None, x, y, score, reason, zone.name))


def _dwell(name: str, entry: np.ndarray, time_s: float, track_id: int | None) -> Event:
    start_s, (x, y) = float(entry[TIME]), entry[FEET].tolist()
    return Event(
        "dwell", start_s, float(time_s), track_id, x, y, 1.0, f"in zone {name} for {time_s - start_s:.1f} s", name
    )
