"""How much of the picture one person covers at each image row: the denominator of equation 6."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from scipy.stats import siegelslopes

from crowdlab.geometry.perspective import depth_gain
from crowdlab.geometry.silhouettes import Silhouette

_MIN_EXAMPLES = 8
_KEPT_EXAMPLES, _FITTED_EXAMPLES = 2000, 100
_FRAMES_PER_FIT = 10


@dataclass(frozen=True)
class PersonSize:
    """On flat ground, the root of a person's area is linear in the row of their centre."""

    root_at_top_px: float
    root_per_row: float
    min_root_px: float = 1.0

    def areas_px(self, rows: np.ndarray) -> np.ndarray:
        return np.maximum(self.root_at_top_px + self.root_per_row * rows, self.min_root_px) ** 2

    def shares(self, silhouette: Silhouette) -> np.ndarray:
        """How much of a person each particle is."""
        return silhouette.particle_area_px / self.areas_px(silhouette.particles_px[:, 1])

    def people_in(self, silhouette: Silhouette) -> float:
        """Equation 6 before rounding: its particles over those of one person, row by row."""
        return float(self.shares(silhouette).sum())

    def depth_gain(self, silhouette: Silhouette, frame_width_px: int) -> float:
        return float(depth_gain(self.root_per_row / np.sqrt(self.areas_px(silhouette.centre_px[1])), frame_width_px))


class PersonSizeLearner:
    """Fits the size to the latest lone silhouettes, for a camera that has no perspective map."""

    def __init__(self) -> None:
        self._examples: deque[tuple[float, float]] = deque(maxlen=_KEPT_EXAMPLES)
        self._size: PersonSize | None = None
        self._frames = 0

    @property
    def is_sure(self) -> bool:
        return len(self._examples) >= _MIN_EXAMPLES

    def update(self, silhouettes: list[Silhouette]) -> PersonSize | None:
        """None until someone has been seen alone."""
        self._examples.extend((s.centre_px[1], np.sqrt(s.area_px)) for s in silhouettes if s.looks_lone)
        self._frames += 1
        if self._examples and (len(self._examples) < _FITTED_EXAMPLES or self._frames % _FRAMES_PER_FIT == 0):
            self._size = _fitted(*np.array(self._examples)[:: max(1, len(self._examples) // _FITTED_EXAMPLES)].T)
        return self._size


def _fitted(rows: np.ndarray, roots_px: np.ndarray) -> PersonSize:
    """By medians, since fragments and close pairs are among the examples."""
    typical_px = float(np.median(roots_px))
    # Examples from a narrow band of rows say nothing about the slope.
    has_slope = len(rows) >= _MIN_EXAMPLES and rows.std() > 0.5 * typical_px
    slope = max(0.0, float(siegelslopes(roots_px, rows).slope)) if has_slope else 0.0
    return PersonSize(float(np.median(roots_px - slope * rows)), slope, 0.4 * typical_px)
