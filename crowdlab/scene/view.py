"""One camera's view, and what stages may see of it."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.records import Frame, Sighting
from crowdlab.scene.parts import Ground, Line, Zone

FORMAT_VERSION = 1
_BLANK_GREY = 114
_NOBODY_LOGIT = -20.0


@dataclass(frozen=True)
class Scene:
    ignore: tuple[np.ndarray, ...] = ()
    """Polygons whose pixels no stage may see."""
    zones: tuple[Zone, ...] = ()
    lines: tuple[Line, ...] = ()
    ground: Ground | None = None

    def as_written(self) -> dict[str, Any]:
        """The keys and values of its file."""
        return {
            "version": FORMAT_VERSION,
            "ignore": [polygon.tolist() for polygon in self.ignore],
            "zones": {
                zone.name: {
                    "polygon": zone.polygon.tolist(),
                    "restricted": zone.restricted,
                    "max_people": zone.max_people,
                }
                for zone in self.zones
            },
            "lines": {line.name: line.ends.tolist() for line in self.lines},
            "ground": self.ground and {"pixels": self.ground.pixels.tolist(), "metres": self.ground.metres.tolist()},
        }

    def check_fits(self, frame: Frame) -> None:
        if frame.image is None:
            return
        height, width = frame.image.shape[:2]
        for number, polygon in enumerate(self.ignore, 1):
            if (polygon.min(axis=0) >= (width, height)).any() or (polygon.max(axis=0) < 0).any():
                raise InputError(f"The scene's 'ignore' item {number} lies outside the {width}x{height} frame.")
        outlines = {f"zones.{zone.name}.polygon": zone.polygon for zone in self.zones}
        outlines |= {f"lines.{line.name}": line.ends for line in self.lines}
        for key, points in (outlines | ({"ground.pixels": self.ground.pixels} if self.ground else {})).items():
            for x, y in points[((points < 0) | (points > (width, height))).any(axis=1)]:
                raise InputError(
                    f"The scene's '{key}' has the point [{x:g}, {y:g}], outside the {width}x{height} frame."
                )

    def blank(self, frame: Frame) -> Frame:
        """A copy of the frame with the ignored regions painted over."""
        if frame.image is None or not self.ignore:
            return frame
        return replace(frame, image=self._painted(frame.image, 1.0, _BLANK_GREY))

    def ignores(self, points_px: np.ndarray) -> np.ndarray:
        inside = [any(cv2.pointPolygonTest(p, point, False) >= 0 for p in self.ignore) for point in points_px.tolist()]
        return np.array(inside, bool)

    def ignored_pixels(self, shape: tuple[int, ...]) -> np.ndarray:
        return self._painted(np.zeros(shape[:2], np.uint8), 1.0, 1) > 0

    def without_ignored(self, frame: Frame, sighting: Sighting) -> Sighting:
        """Drops the people whose centres are in an ignored region, and clears the maps there."""
        if not self.ignore:
            return sighting
        return replace(
            sighting,
            people=sighting.people[~self.ignores(sighting.people.centres_px)],
            mask_logits=self._cleared(sighting.mask_logits, frame, _NOBODY_LOGIT),
            density=self._cleared(sighting.density, frame, 0.0),
        )

    def _cleared(self, cells: np.ndarray | None, frame: Frame, value: float) -> np.ndarray | None:
        if cells is None or frame.image is None:
            return cells
        return self._painted(cells, np.divide(cells.shape[::-1], frame.image.shape[1::-1]), value)

    def _painted(self, plane: np.ndarray, scale: np.ndarray | float, value: float) -> np.ndarray:
        plane = plane.copy()
        for polygon in self.ignore:  # one at a time, or their overlaps would be left open
            cv2.fillPoly(plane, [np.floor(polygon * scale).astype(np.int32)], (value,) * 3)
        return plane
