"""The report's charts and maps. Their size does not grow with the length of the run."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.sketch import colour_of
from crowdlab.records import People
from crowdlab.storage.mot_rows import group_rows

_CHART_COLUMNS = 1000
_MAP_SIDE_PX = 800
_MAX_TRAJECTORIES = 500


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


def dimmed(backdrop: np.ndarray | None, size_px: tuple[int, ...]) -> np.ndarray:
    """A grey ground for the maps; plain where there is no picture."""
    size = np.ceil(np.array(size_px) * _MAP_SIDE_PX / max(size_px)).astype(int).tolist()
    grey = np.full((2, 2), 40, np.uint8) if backdrop is None else cv2.cvtColor(backdrop, cv2.COLOR_BGR2GRAY)
    return cv2.cvtColor(cv2.resize(cv2.convertScaleAbs(grey, alpha=0.6), size), cv2.COLOR_GRAY2BGR)


def heat_map(ground: np.ndarray, tracks: np.ndarray, size_px: tuple[int, ...]) -> np.ndarray:
    """The time that feet spent at each place, on a square-root scale."""
    x, y = _feet_px(tracks).T
    visits = np.histogram2d(y, x, ground.shape[:2], [(0, size_px[1]), (0, size_px[0])])[0].astype(np.float32)
    heat = cv2.GaussianBlur(visits, (0, 0), 10)
    heat = np.sqrt(heat / max(heat.max(), 1e-9))
    opacity = (2.5 * heat).clip(max=0.85)
    colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_INFERNO)
    return cv2.blendLinear(colours, ground, opacity, 1 - opacity)


def trajectories(ground: np.ndarray, tracks: np.ndarray, size_px: tuple[int, ...]) -> np.ndarray:
    """The paths of the longest tracks, each ending in a dot."""
    canvas = ground.copy()
    for rows in sorted(group_rows(tracks, 1), key=len)[-_MAX_TRAJECTORIES:]:
        path = (_feet_px(rows) * ground.shape[1] / size_px[0]).round().astype(np.int32)
        colour = colour_of(int(rows[0, 1]))
        cv2.polylines(canvas, [path], False, colour, 2, cv2.LINE_AA)
        cv2.circle(canvas, path[-1].tolist(), 4, colour, cv2.FILLED, cv2.LINE_AA)
    return canvas


def _feet_px(tracks: np.ndarray) -> np.ndarray:
    return People(tracks[:, 2:6], tracks[:, 6]).feet_px
