"""Silhouette slicing (equation 9): how much each person's look changes."""

from typing import ClassVar

import numpy as np
from scipy.special import entr

from crowdlab.descriptors.history import Lagged
from crowdlab.descriptors.pooling import crowd_mean, crowd_top
from crowdlab.motion.views import CrowdView
from crowdlab.records import Features

_SLICES, _BEST_SLICES, _BINS = 6, 4, 8


class SilhouetteSlicing:
    meanings: ClassVar = {
        "slicing.change": "the change in people's posture",
        "slicing.top_change": "the change in the liveliest people's posture",
    }

    def __init__(self) -> None:
        self._slices: Lagged[tuple[np.ndarray, np.ndarray]] = Lagged()

    def describe(self, view: CrowdView) -> Features:
        histograms = _histograms(view.intensity)
        _, (old_ids, old_histograms) = self._slices.exchange(view.time_s, (view.people.ids, histograms))
        _, now, then = np.intersect1d(view.people.ids, old_ids, return_indices=True)
        hellinger = np.linalg.norm(np.sqrt(histograms[now]) - np.sqrt(old_histograms[then]), axis=2) / np.sqrt(2)
        # The best slices are those with the most even histograms.
        best = np.argsort(entr(old_histograms[then]).sum(axis=2), axis=1)[:, -_BEST_SLICES:]
        change = np.take_along_axis(hellinger, best, axis=1).mean(axis=1)
        return {"slicing.change": crowd_mean(change), "slicing.top_change": crowd_top(change)}


def _histograms(intensity: np.ndarray) -> np.ndarray:
    """`(people, slices, bins)`, each summing to 1."""
    people, rows, columns = intensity.shape
    bins = intensity.reshape(people, _SLICES, rows * columns // _SLICES) // (256 // _BINS)
    return (bins[..., None] == np.arange(_BINS)).mean(axis=2)
