"""Mean feature point matching (Hegde, Chundawat and Divya 2016)."""

import cv2
import numpy as np
from mahotas.features import surf

from crowdlab.errors import InputError
from crowdlab.geometry.vectors import unit
from crowdlab.matching.examples import Likeness, at_area, example_paths, read_example

_PLACES = 6
"""The columns before a SURF point's descriptor."""
_MARGIN_PX = 32
"""SURF finds no point near an edge, so pictures are padded."""


class MeanSurfMatcher:
    """The cosine between the mean descriptors of an example and of a quadrant."""

    def __init__(
        self, examples: str | None, points: int, threshold: float, example_area_px: int, frame_area_px: int
    ) -> None:
        if min(points, example_area_px, frame_area_px) < 1:
            raise ValueError("points and areas must be at least 1.")
        self.threshold, self._points, self._frame_area_px = threshold, int(points), frame_area_px
        paths = example_paths(examples)
        self.names = list(paths)
        self._means = np.array([self._mean(at_area(read_example(path), example_area_px)) for path in paths.values()])
        for path in np.array(list(paths.values()))[~self._means.any(axis=1)]:
            raise InputError(f"The example {path} is too plain to have any SURF point.")

    def compare(self, image: np.ndarray) -> Likeness:
        halves = np.array_split(at_area(image, self._frame_area_px, 2), 2)
        means = np.array([self._mean(quadrant) for half in halves for quadrant in np.array_split(half, 2, axis=1)])
        centres_px = np.array([(1, 1), (3, 1), (1, 3), (3, 3)]) / 4 * image.shape[1::-1]
        return Likeness(self._means @ means.T, np.broadcast_to(centres_px, (len(self._means), 4, 2)))

    def _mean(self, image: np.ndarray) -> np.ndarray:
        grey = np.pad(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), _MARGIN_PX, "edge")
        found = surf.surf(grey, nr_octaves=3, nr_scales=4, initial_step_size=2, max_points=4 * self._points)
        strongest = found[np.argsort(-found[:, 3])[: self._points], _PLACES:]
        return unit(np.nan_to_num(strongest).sum(axis=0))
