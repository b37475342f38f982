"""The report's charts and maps. Their size does not grow with the length of the run."""

from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.sketch import colour_of
from crowdlab.storage.mot_rows import group_rows, people_of

_CHART_COLUMNS = 1000
_MAP_SIDE_PX = 800
_MAX_TRAJECTORIES, _MAX_PATH_POINTS = 500, 1000


@dataclass(frozen=True)
class Chart:
    points: str
    """For an SVG polyline in a box of 1000 by 100."""
    top: int


def chart(times_s: np.ndarray, values: np.ndarray, duration_s: float) -> Chart:
    """Keeps the lowest and highest value of each column, so that no peak is lost."""
    step = 2 if values.max() <= 10 else 10
    top = 1 if values.max() <= 1 else int(np.ceil(values.max() / step) * step)
    x = times_s / duration_s * _CHART_COLUMNS
    firsts = np.unique(x.astype(int), return_index=True)[1]
    extremes = np.column_stack([np.minimum.reduceat(values, firsts), np.maximum.reduceat(values, firsts)])
    pairs = zip(x[firsts].repeat(2), 100 - 100 * extremes.ravel() / top, strict=True)
    return Chart(" ".join(f"{across:.1f},{down:.1f}" for across, down in pairs), top)


class TrackMaps:
    """Takes rows of `frame, id, x1, y1, x2, y2, score`, a stretch of frames at a time."""

    def __init__(self, backdrop: np.ndarray | None, size_px: tuple[int, ...]) -> None:
        self._size_px = size_px
        size = np.ceil(np.array(size_px) * _MAP_SIDE_PX / max(size_px)).astype(int).tolist()
        grey = np.full((2, 2), 40, np.uint8) if backdrop is None else cv2.cvtColor(backdrop, cv2.COLOR_BGR2GRAY)
        self._ground = cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(grey, alpha=0.6), size), cv2.COLOR_GRAY2BGR)
        self._visits = np.zeros(self._ground.shape[:2], np.float32)
        self._paths: dict[int, np.ndarray] = {}
        self._lengths: Counter[int] = Counter()

    def add(self, tracks: np.ndarray) -> None:
        x, y = people_of(tracks).feet_px.T
        self._visits += np.histogram2d(y, x, self._visits.shape, [(0, self._size_px[1]), (0, self._size_px[0])])[0]
        for rows in group_rows(tracks, 1):
            path = (people_of(rows).feet_px * self._ground.shape[1] / self._size_px[0]).round().astype(np.int32)
            path = np.concatenate([self._paths.get(track_id := int(rows[0, 1]), path[:0]), path])
            self._paths[track_id] = path[:: -(1 + len(path) // _MAX_PATH_POINTS)][::-1].copy()
            self._lengths[track_id] += len(rows)
        self._lengths = Counter(dict(self._lengths.most_common(_MAX_TRAJECTORIES)))
        self._paths = {track_id: self._paths[track_id] for track_id in self._lengths}

    def heat_map(self) -> np.ndarray:
        """The time that feet spent at each place, on a square-root scale."""
        heat = cv2.GaussianBlur(self._visits, (0, 0), 10)
        heat = np.sqrt(heat / max(heat.max(), 1e-9))
        opacity = (2.5 * heat).clip(max=0.85)
        colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)
        return cv2.blendLinear(colours, self._ground, opacity, 1 - opacity)

    def trajectories(self) -> np.ndarray:
        """The paths of the longest tracks, each ending in a dot."""
        canvas = self._ground.copy()
        for track_id, path in reversed(self._paths.items()):
            cv2.polylines(canvas, [path], False, colour_of(track_id), 2, cv2.LINE_AA)
            cv2.circle(canvas, path[-1].tolist(), 4, colour_of(track_id), cv2.FILLED, cv2.LINE_AA)
        return canvas


def jpeg(image: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", image)[1].tobytes()
