"""How tall a person looks at each image row, and what follows from it."""

import numpy as np

from crowdlab.records import People

_FOCAL_WIDTHS = 1.2
"""A usual lens, 45 degrees across."""
_MAX_DEPTH_GAIN = 2.5
_MIN_EXAMPLES, _KEPT_EXAMPLES = 10, 600


def depth_gain(growth_per_row: np.ndarray, frame_width_px: float, most: float = _MAX_DEPTH_GAIN) -> np.ndarray:
    """How much a step toward the camera is foreshortened, where people grow by this share for each row down.

    It is the cotangent of the angle below the horizon.
    """
    return (_FOCAL_WIDTHS * frame_width_px * growth_per_row).clip(1, most)


def heights_by_row(known_rows: np.ndarray, known_heights_px: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """From a line that up to half of the examples may miss. Examples all in one row give no slope."""
    from scipy.stats import siegelslopes  # slow to import, and a run does not need it

    few = np.s_[:: 1 + len(known_rows) // 400]
    if np.ptp(known_rows[few]) < 0.5 * (usual_px := np.median(known_heights_px)):
        return np.full(len(rows), usual_px)
    slope, intercept = siegelslopes(known_heights_px[few], known_rows[few])
    return (slope * rows + intercept).clip(0.1 * usual_px)


class Perspective:
    """On flat ground, height is linear in the row of the feet. The line is fitted to the latest examples."""

    def __init__(self) -> None:
        self._examples = np.zeros((2, 0))
        self._mean_row = self._mean_px = self._slope = 0.0
        self._row_spread_px: float | None = None

    def learn(self, people: People) -> None:
        fresh = people.boxes[:, 3], people.heights_px
        self._examples = np.concatenate([self._examples, fresh], axis=1)[:, -_KEPT_EXAMPLES:]
        if len(people) and self._examples.shape[1] >= _MIN_EXAMPLES:
            self._mean_row, self._mean_px = means = self._examples.mean(axis=1)
            offsets = self._examples - means[:, None]
            covariance = offsets @ offsets.T / (offsets.shape[1] - 1)
            # Examples all in one row say nothing about the slope, which then stays near 0.
            row_variance = covariance[0, 0] + (0.1 * self._mean_px) ** 2
            self._slope, self._row_spread_px = covariance[0, 1] / row_variance, float(np.sqrt(row_variance))

    def size_error(self, people: People) -> np.ndarray:
        """How far each height is from the expected one, as a log ratio, less what the fit cannot be sure of."""
        if self._row_spread_px is None:
            return np.zeros(len(people))
        offset_px = people.boxes[:, 3] - self._mean_row
        expected_px = (self._mean_px + self._slope * offset_px).clip(0.1 * self._mean_px)
        doubt = 0.05 * np.abs(offset_px) / self._row_spread_px  # grows away from the rows that people walked
        return (np.abs(np.log(people.heights_px / expected_px)) - doubt).clip(0)

    @property
    def growth_px_per_row(self) -> float:
        return max(self._slope, 0.0)

    def depth_gain(self, people: People, frame_width_px: int) -> np.ndarray:
        return depth_gain(self._slope / people.heights_px, frame_width_px)
