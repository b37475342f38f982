"""Improves tracks with hindsight, once a file has ended."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solveh_banded

from crowdlab.geometry.boxes import from_crown_and_size, to_crown_and_size
from crowdlab.storage.mot_rows import group_rows


@dataclass(frozen=True)
class TrackSmoother:
    min_seen_s: float
    """Tracks seen for less are dropped, unless the clip is too short to tell."""
    position_smoothing_s: float
    size_smoothing_s: float

    def smooth(self, table: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray:
        """Smooths and gap-fills rows of `frame, id, x1, y1, x2, y2, score`, given every frame's number and time."""
        step_s = float(np.median(np.diff(times_s))) if len(times_s) > 1 else 1.0
        min_rows = min(self.min_seen_s / step_s, len(numbers) / 2)
        tracks = [self._track(rows, numbers, times_s) for rows in group_rows(table, 1) if len(rows) >= min_rows]
        return np.concatenate([np.zeros((0, 7)), *tracks])

    def _track(self, rows: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray:
        seen = np.searchsorted(numbers, rows[:, 0])
        span = np.arange(seen[0], seen[-1] + 1)
        filled = np.column_stack([np.interp(times_s[span], times_s[seen], column) for column in rows.T])
        filled[:, 0] = numbers[span]
        if len(span) > 2:
            trust = np.full(len(span), 0.05)
            trust[seen - seen[0]] = (rows[:, 6] / rows[:, 6].mean().clip(1e-3)).clip(0.1)
            crown, size = to_crown_and_size(filled[:, 2:6])
            crown = _whittaker(crown, trust, times_s[span], self.position_smoothing_s)
            size = np.exp(_whittaker(np.log(size.clip(0.01)), trust, times_s[span], self.size_smoothing_s))
            filled[:, 2:6] = from_crown_and_size(crown, size)
        return filled


def _whittaker(values: np.ndarray, trust: np.ndarray, times_s: np.ndarray, smoothing_s: float) -> np.ndarray:
    """Minimises `trust * error^2 + smoothing_s^4 * acceleration^2`, which leaves steady motion as it is."""
    steps_s = np.diff(times_s).clip(1e-3)
    before, after = steps_s[:-1], steps_s[1:]
    stencil = np.array([1 / before, -1 / before - 1 / after, 1 / after]) * 2 * smoothing_s**2 / (before + after)
    bands = np.zeros((3, len(values)))
    bands[0] = trust
    for i in range(3):
        for j in range(i + 1):
            bands[i - j, j : j + len(before)] += stencil[i] * stencil[j]
    return solveh_banded(bands, values * trust[:, None], lower=True)
