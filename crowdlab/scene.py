"""Scene files: what a user knows about one camera, in source pixels."""

import difflib
import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from crowdlab.errors import InputError
from crowdlab.records import Frame, Sighting

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
_MAX_COORDINATE_PX = 1_000_000
_MAX_POINTS = 10_000
_UNUSED_KEYS = ("zones", "lines", "ground")
_KEYS = ("version", "ignore", *_UNUSED_KEYS)
_BLANK_GREY = 114
_NOBODY_LOGIT = -20.0


@dataclass(frozen=True)
class Scene:
    ignore: tuple[np.ndarray, ...] = ()
    """Polygons whose pixels no stage may see."""

    @classmethod
    def read(cls, path: Path) -> "Scene":
        parts = _read_mapping(path)
        if not parts:
            log.warning("%s is empty, so nothing is ignored.", path)
        for key in parts.keys() - _KEYS:
            nearest = difflib.get_close_matches(key, _KEYS, 1)
            advice = f"did you mean '{nearest[0]}'?" if nearest else f"the keys are {', '.join(_KEYS)}."
            raise InputError(f"{path}: unknown key '{key}'; {advice}")
        if parts.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(f"{path}: this crowdlab reads scene files of version {FORMAT_VERSION} only.")
        if unused := [key for key in _UNUSED_KEYS if parts.get(key)]:
            log.warning("%s: %s not analysed; this crowdlab applies only 'ignore'.", path, ", ".join(unused))
        polygons = parts.get("ignore") or []
        if not isinstance(polygons, list) or sum(len(p) for p in polygons if isinstance(p, list)) > _MAX_POINTS:
            raise InputError(
                f"{path}: 'ignore' must be a list of polygons, with at most {_MAX_POINTS:,} points in all."
            )
        return cls(tuple(_polygon(points, f"{path}: 'ignore' item {n}") for n, points in enumerate(polygons, 1)))

    def check_fits(self, frame: Frame) -> None:
        if frame.image is None:
            return
        height, width = frame.image.shape[:2]
        for number, polygon in enumerate(self.ignore, 1):
            if (polygon.min(axis=0) >= (width, height)).any() or (polygon.max(axis=0) < 0).any():
                raise InputError(f"The scene's 'ignore' item {number} lies outside the {width}x{height} frame.")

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


def _read_mapping(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is too large for a scene file: the limit is 1 MB.")
        parts = yaml.safe_load(path.read_bytes()) or {}
    except OSError as error:
        raise InputError(f"Cannot read the scene file {path}: {error.strerror}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(parts, dict):
        raise InputError(f"{path} must hold keys, such as 'ignore: [[[0, 0], [175, 0], [175, 31]]]'.")
    return {str(key).lower(): value for key, value in parts.items()}


def _polygon(points: Any, place: str) -> np.ndarray:
    def is_point(point: Any) -> bool:
        return (
            isinstance(point, list)
            and len(point) == 2
            and all(isinstance(value, int | float) and abs(value) <= _MAX_COORDINATE_PX for value in point)
        )

    if not isinstance(points, list) or len(points) < 3 or not all(map(is_point, points)):
        raise InputError(f"{place} must be a polygon of three or more [x, y] points, like [[0, 0], [9, 0], [9, 9]].")
    return np.round(points).astype(np.int32)
