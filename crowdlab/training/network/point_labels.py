"""Turns one point per person into training pictures, silhouettes included."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from crowdlab.benchmarks.points import PointClip
from crowdlab.geometry.boxes import HEAD_DROP, points_in
from crowdlab.records import People, Sighting
from crowdlab.training.network.pictures import Picture, Pixel

_AREA = 0.13
"""What each person gets, in square body heights. Real silhouettes have about 0.2; slimmer ones merge less."""
_MIDDLE, _REACH = 0.42, (0.13, 0.5)
"""An upright ellipse stands in where the network sees nobody: its centre below the crown, and its radii."""
_BOX_TRUST = 0.5


def equal_area_silhouettes(people: People, mask_logits: np.ndarray) -> np.ndarray:
    """Gives everyone the same area for their height, hidden or not, which is what equation 6 assumes.

    Nearest first, each person claims the free pixels around them that the network finds most like a person.
    """
    claimed = np.zeros(mask_logits.shape, bool)
    for box in people.boxes[np.argsort(-people.boxes[:, 3])]:
        height_px = box[3] - box[1]
        middle = np.array([(box[0] + box[2]) / 2, box[1] + _MIDDLE * height_px])
        corners = middle + height_px * np.array([(-0.4, -0.6), (0.4, 0.7)])
        (left, top), (right, bottom) = corners.astype(int).clip(0, claimed.shape[::-1])
        window = np.s_[top:bottom, left:right]
        down, across = np.ogrid[window]
        remoteness = np.hypot((across + 0.5 - middle[0]) / _REACH[0], (down + 0.5 - middle[1]) / _REACH[1]) / height_px
        merit = np.where(claimed[window], -np.inf, 0.4 * mask_logits[window].clip(-1.5, 1.5) - remoteness)
        if merit.size:
            claimed[window] |= merit > np.quantile(merit, max(0, 1 - _AREA * height_px**2 / merit.size), method="lower")
    return claimed


def pictures_of(
    clip: PointClip,
    size_px: tuple[int, int],
    look: Callable[[np.ndarray], Sighting],
    enhance: Callable[[np.ndarray], np.ndarray] | None,
) -> Iterator[Picture]:
    """Each frame at the network's working size, as it is, and also enhanced if there is a way to."""
    for frame in clip.frames():
        image, truth = np.asarray(frame.image), clip.truth[frame.number]
        people = People(truth.boxes * np.tile(np.divide(size_px, image.shape[1::-1]), 2), truth.scores)
        silhouettes = equal_area_silhouettes(people, cv2.resize(np.asarray(look(image).mask_logits), size_px))
        pixels = silhouettes * np.uint8(Pixel.PERSON)
        heads = points_in(people.boxes, HEAD_DROP)
        for version in (image, enhance(image)) if enhance else (image,):
            yield Picture(cv2.resize(version, size_px), pixels, heads, people.boxes, np.full_like(heads, _BOX_TRUST))
