"""Crossings of a scene's lines, by direction."""

from dataclasses import dataclass

import numpy as np

from crowdlab.events.trail import FEET, HEIGHT, TIME, Trail
from crowdlab.records import Event, Findings, Mark, Moment, Table
from crowdlab.scene import Line, Scene

_GONE_S = 0.7


@dataclass
class Lines:
    scene: Scene
    margin: float
    """A crossing counts once someone is this many body heights past the line, so that hovering on it counts nothing."""

    def __post_init__(self) -> None:
        self._counts = {line.name: dict.fromkeys(line.directions, 0) for line in self.scene.lines}
        self._walkers: dict[Trail, list[_Walker]] = {}

    def watch(self, moment: Moment) -> Findings:
        if not self.scene.lines:
            return Findings()
        gone = [own for trail, own in self._walkers.items() if moment.frame.time_s - trail.latest[TIME] > _GONE_S]
        crossings = [walker.crossing_at_the_end() for walkers in gone for walker in walkers]
        self._walkers = {trail: self._walkers[trail] for trail in moment.trails.live if trail in self._walkers}
        for trail in moment.trails.live:
            if (walkers := self._walkers.get(trail)) is None:
                walkers = self._walkers[trail] = [_Walker(line, self.margin) for line in self.scene.lines]
            crossings += [walker.crossing(past[-1], trail.track_id) for past in trail.pasts() for walker in walkers]
        events = []
        for direction, event in filter(None, crossings):
            self._counts[event.subject][direction] += 1
            events.append(event)
        readings = {f"line_{name}_{way}": float(n) for name, ways in self._counts.items() for way, n in ways.items()}
        return Findings(tuple(events), readings, tuple(Mark(line.ends, self._label(line)) for line in self.scene.lines))

    def summary(self) -> dict[str, Table]:
        counts = self._counts.items()
        return {
            "lines": [
                {"line": name, "direction": way, "crossings": n} for name, ways in counts for way, n in ways.items()
            ]
        }

    def recall(self, tables: dict[str, Table]) -> None:
        for row in tables.get("lines", ()):
            self._counts[row["line"]][row["direction"]] = row["crossings"]

    def _label(self, line: Line) -> str:
        return f"{line.name}: " + ", ".join(
            f"{n} {way.removesuffix('ward')}" for way, n in self._counts[line.name].items()
        )


_Crossing = tuple[str, Event]
"""With its direction."""


class _Walker:
    """One person at one line."""

    def __init__(self, line: Line, margin: float) -> None:
        self._line, self._margin = line, margin
        self._previous: np.ndarray | None = None
        self._home_px = 0.0
        """The farthest that they have been on the side that they are known to be on, with its sign."""
        self._pending: _Crossing | None = None
        self._net_crossings = 0
        """Between the ends, since then. Going round an end changes the side and crosses nothing."""

    def crossing(self, sample: np.ndarray, track_id: int | None) -> _Crossing | None:
        previous, self._previous, side_px = self._previous, sample, self._line.side_px(sample[FEET])
        if previous is None:
            self._home_px = side_px
            return None
        before_px = self._line.side_px(previous[FEET])
        if (before_px > 0) != (side_px > 0):
            at = previous + before_px / (before_px - side_px) * (sample - previous)
            if self._line.spans(at[FEET]):
                self._net_crossings += 1 if side_px > 0 else -1
                self._pending = self._as_crossing(at, self._line.directions[side_px <= 0], track_id)
        if (side_px > 0) == (self._home_px > 0):
            self._home_px = max(self._home_px, side_px, key=abs)
        return self._settled(side_px) if abs(side_px) >= self._margin * sample[HEIGHT] else None

    def crossing_at_the_end(self) -> _Crossing | None:
        """Someone who vanishes just past a line, as into a door, has crossed it if they came from afar."""
        if self._previous is None or abs(self._home_px) < self._margin * self._previous[HEIGHT]:
            return None
        return self._settled(self._line.side_px(self._previous[FEET]))

    def _settled(self, side_px: float) -> _Crossing | None:
        has_changed_sides = (side_px > 0) != (self._home_px > 0)
        crossing = self._pending if has_changed_sides and self._net_crossings * side_px > 0 else None
        self._home_px, self._pending, self._net_crossings = side_px, None, 0
        return crossing

    def _as_crossing(self, sample: np.ndarray, direction: str, track_id: int | None) -> _Crossing:
        time_s, (x, y), name = float(sample[TIME]), sample[FEET].tolist(), self._line.name
        return direction, Event(
            "line_crossing", time_s, time_s, track_id, x, y, 1.0, f"crossed {name} {direction}", name
        )
