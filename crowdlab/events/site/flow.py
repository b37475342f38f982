"""Density and speed in metres, for a scene that gives its ground plane."""

import logging
from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.events.trail import COLUMNS, FEET, TICKS_PER_S, TIME
from crowdlab.records import Findings, Moment
from crowdlab.scene import Scene, Zone

log = logging.getLogger(__name__)


@dataclass
class PedestrianFlow:
    """In the outline of the ground points, and in each zone. Speed is each person's over the last second."""

    scene: Scene

    def __post_init__(self) -> None:
        self._areas: dict[str, tuple[Zone, float]] = {}
        if ground := self.scene.ground:
            outline = Zone("", cv2.convexHull(ground.pixels.astype(np.float32))[:, 0])
            zones = {"": outline} | {f"_in_{zone.name}": zone for zone in self.scene.zones}
            self._areas = {suffix: (zone, ground.area_m2(zone.polygon)) for suffix, zone in zones.items()}
            for zone in (zone for zone, area_m2 in self._areas.values() if np.isnan(area_m2)):
                log.warning("'zones.%s' reaches above the ground's horizon, so it has no area or density.", zone.name)

    def watch(self, moment: Moment) -> Findings:
        if not (ground := self.scene.ground):
            return Findings()
        seen = (
            t for t in moment.trails.live if t.latest[TIME] == moment.frame.time_s and len(t.samples) > TICKS_PER_S / 2
        )
        ways = np.array([(trail.samples[-TICKS_PER_S - 1 :][0], trail.samples[-1]) for trail in seen]).reshape(
            -1, 2, COLUMNS
        )
        places_m = ground.to_metres(ways[..., FEET])
        speeds_m_s = np.linalg.norm(places_m[:, 1] - places_m[:, 0], axis=1) / (ways[:, 1, TIME] - ways[:, 0, TIME])
        readings = {}
        for suffix, (zone, area_m2) in self._areas.items():
            inside = speeds_m_s[zone.holds(ways[:, 1, FEET]) & np.isfinite(speeds_m_s)]
            readings[f"people_per_m2{suffix}"] = zone.holds(moment.people.feet_px).sum() / area_m2
            readings[f"speed_m_s{suffix}"] = inside.mean() if len(inside) else np.nan
        return Findings(readings={name: float(value) for name, value in readings.items()})
