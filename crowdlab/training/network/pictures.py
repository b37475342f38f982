"""One form for training pictures, whichever labels their data set has."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from crowdlab.geometry.boxes import HEAD_DROP

USUAL_HEIGHT_PX = 64.0
_MARGIN_PX = 8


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

    def drop_people_outside(self) -> None:
        """A head just past the edge stays, since some of its blob shows."""
        half_px = np.array(self.pixels.shape[::-1]) / 2
        self.keep_people((np.abs(self.heads - half_px) < half_px + _MARGIN_PX).all(axis=1))

    def add_person(self, head: np.ndarray, box: np.ndarray) -> None:
        self.heads = np.vstack([self.heads, head])
        self.boxes = np.vstack([self.boxes, box])
        self.box_trust = np.vstack([self.box_trust, (1.0, 1.0)])

    def trust_if_whole(self, is_whole: bool) -> None:
        """Of the latest person. Many boxes end where the view of a person does, and ours go on to the feet."""
        self.box_trust[-1] = (1.0, 1.0) if is_whole else (0.5, 0.0)

    @classmethod
    def without_people(cls, image: np.ndarray) -> "Picture":
        return cls(image, np.zeros(image.shape[:2], np.uint8), np.zeros((0, 2)), np.zeros((0, 4)), np.zeros((0, 2)))


@dataclass(frozen=True)
class Cutout:
    """A whole, upright person on transparency."""

    premultiplied: np.ndarray
    head: np.ndarray

    @classmethod
    def of(cls, image: np.ndarray, mask: np.ndarray, box: np.ndarray, min_height_px: int) -> "Cutout | None":
        """None unless the person seems whole and upright."""
        x1, y1, x2, y2 = box.round().astype(int)
        width, height, mask = x2 - x1, y2 - y1, mask[y1:y2, x1:x2]
        inside = min(x1, y1) > 2 and x2 < image.shape[1] - 2 and y2 < image.shape[0] - 2
        if not inside or height < min_height_px or not 1.9 < height / max(width, 1) < 4.6:
            return None
        if mask.any(axis=1).mean() <= 0.96 or mask.mean() <= 0.35:
            return None
        alpha = cv2.blur(mask.astype(np.float32), (3, 3), borderType=cv2.BORDER_CONSTANT)[..., None] ** 1.5
        opaque = cv2.cvtColor(image[y1:y2, x1:x2], cv2.COLOR_BGR2BGRA)
        return cls((opaque * alpha).astype(np.uint8), centred_on(mask, np.array([width / 2, HEAD_DROP * height])))


def head_in(box: np.ndarray) -> np.ndarray:
    """A wide box shows only the top of a person, whose head is then larger."""
    width, height = box[2:] - box[:2]
    return np.array([box[0] + width / 2, box[1] + min(max(HEAD_DROP * height, 0.22 * width), 0.4 * height)])


def centred_on(mask: np.ndarray, head: np.ndarray) -> np.ndarray:
    """The head, moved sideways to the middle of the mask's row."""
    columns = np.flatnonzero(mask[int(np.clip(head[1], 0, len(mask) - 1))])
    return np.array([np.median(columns) + 0.5, head[1]]) if len(columns) else head


def paint_chest(pixels: np.ndarray, head: np.ndarray, end: np.ndarray, height_px: float) -> None:
    """A stroke down from the head, which is surely body even where no outline is known."""
    start, stop = np.array([head, end]).astype(int).tolist()
    cv2.line(pixels, start, stop, int(Pixel.PERSON), max(1, round(0.09 * height_px)))
