"""One form for training pictures, whichever labels their data set has."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np


class Pixel(IntEnum):
    BACKGROUND = 0
    PERSON = 1
    UNSURE = 2
    """Person or background, but every head here is labelled."""
    UNLABELLED = 3
    """Nothing is known."""
    UNCOUNTED_PERSON = 4
    """A person whose head is not labelled."""


@dataclass
class Picture:
    image: np.ndarray
    """BGR."""
    pixels: np.ndarray
    """A `Pixel` for each pixel."""
    heads: np.ndarray
    boxes: np.ndarray
    box_trust: np.ndarray
    """Per person, the loss weights of the box's top edge and width, and of its height."""

    def keep_people(self, chosen: np.ndarray) -> None:
        self.heads, self.boxes, self.box_trust = self.heads[chosen], self.boxes[chosen], self.box_trust[chosen]

    def add_person(self, head: np.ndarray, box: np.ndarray) -> None:
        self.heads = np.vstack([self.heads, head])
        self.boxes = np.vstack([self.boxes, box])
        self.box_trust = np.vstack([self.box_trust, (1.0, 1.0)])

    @classmethod
    def without_people(cls, image: np.ndarray) -> "Picture":
        return cls(image, np.zeros(image.shape[:2], np.uint8), np.zeros((0, 2)), np.zeros((0, 4)), np.zeros((0, 2)))


@dataclass(frozen=True)
class Cutout:
    """A whole, upright person on transparency."""

    premultiplied: np.ndarray
    head: np.ndarray


def paint_box(pixels: np.ndarray, box: np.ndarray, value: Pixel) -> None:
    x1, y1, x2, y2 = np.round(box).clip(0).astype(int)
    pixels[y1:y2, x1:x2] = value
