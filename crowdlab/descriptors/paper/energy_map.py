"""Energy (equation 14): a map of the body parts' movement, and how its levels are distributed."""

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from crowdlab.geometry.sketch import Sketch
from crowdlab.motion.silhouette_view import SilhouetteView
from crowdlab.records import Features

MAX_LEVEL = 8000
_BAND_EDGES = np.array([0, 30, 125, 500, 2000, MAX_LEVEL + 1])
"""Each band starts at twice the speed of the one before."""
_PASTS_S = np.array([1.0, 30.0])


@dataclass
class EnergyMap:
    full_speed: float
    """The speed that reaches the top level, in body heights per second. Energy goes with its square."""
    memory_s: float
    """The map stores a movement, fading, for about this long."""
    threshold: float

    meanings: ClassVar = {
        "energy.total": "the energy of the whole map",
        "energy.mean": "the energy of the silhouettes",
        "energy.above_threshold": "the share of the map above the energy threshold",
        "energy.variation": "the change in the distribution of energy",
        "energy.past.mean_1s": "the rise in the silhouettes' energy over the last second",
        "energy.past.mean_30s": "the silhouettes' energy against their last half minute",
        "energy.past.total_1s": "the rise in the whole map's energy over the last second",
        "energy.past.total_30s": "the whole map's energy against its last half minute",
        **{
            f"energy.band_{n}": f"the share of energy levels from {edge}" for n, edge in enumerate(_BAND_EDGES[1:-1], 1)
        },
    }

    def __post_init__(self) -> None:
        self._levels = np.zeros((1, 1), np.float32)
        self._shares: np.ndarray | None = None
        self._usual, self._seen_s = np.ones((2, len(_PASTS_S))), 0.0

    def describe(self, view: SilhouetteView) -> Features:
        across, down = cv2.split(view.moves_px * np.float32(view.speed_per_px / self.full_speed))
        fresh = MAX_LEVEL * np.minimum(across**2 + down**2, 1) * view.mask
        self._levels = np.maximum(fresh, self._levels * np.float32(np.exp(-view.gap_s / self.memory_s)))
        self._levels[self._levels < 1] = 0  # denormal numbers are slow
        levels = self._levels[view.mask | (self._levels >= _BAND_EDGES[1])]
        if not np.isfinite(view.gap_s):
            return dict.fromkeys(self.meanings, 0.0)
        shares = np.histogram(levels, _BAND_EDGES)[0] / max(1, len(levels))
        variation = 0.0 if self._shares is None else np.abs(shares - self._shares).sum() / view.gap_s
        self._shares = shares
        total, mean = levels.sum() / view.height_px**2, fresh.sum() / max(1, np.count_nonzero(view.mask))
        above = np.count_nonzero(levels > self.threshold) / max(1, len(levels))
        values = (
            total,
            mean,
            above,
            variation,
            *self._against_the_past(np.array([mean, total]), view.gap_s),
            *shares[1:],
        )
        return dict(zip(self.meanings, map(float, values), strict=True))

    def draw(self, sketch: Sketch) -> None:
        """Figure 16: the map, from blue at rest to red at the top level."""
        colours = cv2.applyColorMap((255 * np.sqrt(self._levels / MAX_LEVEL)).astype(np.uint8), cv2.COLORMAP_JET)
        sketch.lay(colours, self._levels >= _BAND_EDGES[1])

    def _against_the_past(self, energies: np.ndarray, gap_s: float) -> np.ndarray:
        """The log ratio of each energy to its running means. The lowest band is added, so that rest is no fall."""
        self._seen_s += gap_s
        energies = energies[:, None] + _BAND_EDGES[1]
        self._usual += np.maximum(-np.expm1(-gap_s / _PASTS_S), gap_s / self._seen_s) * (energies - self._usual)
        return np.log(energies / self._usual).ravel()
