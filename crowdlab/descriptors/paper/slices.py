"""Silhouette slicing (equation 9)."""

from typing import ClassVar

import cv2
import numpy as np
from scipy.special import entr

from crowdlab.geometry.silhouettes import Silhouette
from crowdlab.geometry.sketch import GREEN, RED, Sketch
from crowdlab.motion.silhouette_view import SilhouetteView
from crowdlab.records import Features

SLICES, BEST_SLICES = 6, 4
_BINS = 16
_SAMPLES = (np.indices((8, 8)).reshape(2, -1).T + 0.5) / 8 - 0.5
"""Where a square of side 1 around the origin is sampled."""


def hellinger(model: np.ndarray, candidate: np.ndarray) -> np.ndarray:
    """Equation 9, `sqrt(sum((sqrt(model) - sqrt(candidate))^2) / 2)`, over the last axis: from 0, alike, to 1."""
    return np.sqrt(((np.sqrt(model) - np.sqrt(candidate)) ** 2).sum(axis=-1) / 2)


def slice_centres_px(silhouette: Silhouette) -> np.ndarray:
    """Evenly along the two segments that join the silhouette's centre to its highest and lowest points."""
    ends = silhouette.contour_px[[silhouette.contour_px[:, 1].argmin(), silhouette.contour_px[:, 1].argmax()]]
    places = (np.arange(SLICES) + 0.5) / SLICES * 2 - 1
    return silhouette.centre_px + np.abs(places)[:, None] * (ends[(places > 0).astype(int)] - silhouette.centre_px)


class SliceMatching:
    meanings: ClassVar = {
        "slicing.distance": "the change in the look of people's slices",
        "slicing.top_distance": "the largest change in the look of a person's slices",
        "slicing.speed": "the speed of people's slices",
        "slicing.unmatched": "the share of silhouettes that have no match in the previous frame",
    }

    def __init__(self) -> None:
        self._labels: list[int] = []
        self._centres_px, self._histograms = np.zeros((0, SLICES, 2)), np.zeros((0, SLICES, _BINS))
        self._sides_px, self._best = np.zeros(0), np.zeros((0, BEST_SLICES), int)

    def describe(self, view: SilhouetteView) -> Features:
        centres_px = np.reshape([slice_centres_px(silhouette) for silhouette in view.silhouettes], (-1, SLICES, 2))
        self._sides_px = np.array([silhouette.height_px / SLICES for silhouette in view.silhouettes])
        histograms = _histograms(view.image, centres_px, self._sides_px)
        _, now, then = np.intersect1d(view.labels, self._labels, return_indices=True)
        row = dict.fromkeys(self.meanings, 0.0)
        if len(now):
            models = then[:, None], self._best[then]
            distances = hellinger(self._histograms[models][:, :, None], histograms[now, None])
            moves_px = centres_px[now[:, None], distances.argmin(axis=2)] - self._centres_px[models]
            per_person = distances.min(axis=2).mean(axis=1)
            row["slicing.distance"], row["slicing.top_distance"] = per_person.mean(), per_person.max()
            row["slicing.speed"] = np.abs(moves_px).sum(axis=2).mean() * view.speed_per_px
        if view.labels and np.isfinite(view.gap_s):
            row["slicing.unmatched"] = 1 - len(now) / len(view.labels)
        self._labels, self._centres_px, self._histograms = view.labels, centres_px, histograms
        # The most equalised histograms are those of the highest entropy.
        self._best = np.argsort(entr(histograms).sum(axis=2), axis=1)[:, -BEST_SLICES:]
        return row

    def draw(self, sketch: Sketch) -> None:
        """Figure 14: the four chosen slices in green, the other two in red."""
        for centres_px, side_px, best in zip(self._centres_px, self._sides_px, self._best, strict=True):
            for index, centre_px in enumerate(centres_px):
                sketch.box([centre_px - side_px / 2, centre_px + side_px / 2], GREEN if index in best else RED)


def _histograms(image: np.ndarray, centres_px: np.ndarray, sides_px: np.ndarray) -> np.ndarray:
    """`(silhouettes, slices, bins)` of HSI's intensity, which is the mean of red, green and blue."""
    if not len(centres_px):
        return np.zeros((0, SLICES, _BINS))
    places = (centres_px[:, :, None] - 0.5 + sides_px[:, None, None, None] * _SAMPLES).astype(np.float32)
    colours = cv2.remap(image, places.reshape(len(places), -1, 2), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    bins = (colours.sum(axis=2, dtype=int) * _BINS // (3 * 256)).reshape(len(places), SLICES, -1)
    return (bins[..., None] == np.arange(_BINS)).mean(axis=2)
