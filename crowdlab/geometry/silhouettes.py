"""The person mask as separate silhouettes, each a cluster of particles (equations 2 and 5)."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from crowdlab.geometry.boxes import iou
from crowdlab.records import People, Sighting

_PARTICLES_PER_CELL = 3
"""Along each side of a cell of the network's map."""
_MIN_PARTICLES = 16
_LONE_ASPECTS = (1.7, 8.0)


@dataclass(frozen=True)
class Silhouette:
    """One connected blob. Its properties are in source pixels."""

    patch: np.ndarray
    """True at its particles, within its bounding box."""
    corner: np.ndarray
    """Of the patch, in particles."""
    step_px: np.ndarray
    """From one particle to the next, across and down."""
    is_cut: bool
    """Whether it touches the edge of the frame."""

    @cached_property
    def box(self) -> np.ndarray:
        return (np.array([self.corner, self.corner + self.patch.shape[::-1]]) * self.step_px).ravel()

    @cached_property
    def particles_px(self) -> np.ndarray:
        """From the top row down."""
        return self._in_source(np.argwhere(self.patch)[:, ::-1])

    @cached_property
    def contour_px(self) -> np.ndarray:
        """The particles of its outline, in order."""
        contours = cv2.findContours(self.patch.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        return self._in_source(contours[0][:, 0])

    @cached_property
    def centre_px(self) -> np.ndarray:
        return self.particles_px.mean(axis=0)

    @property
    def particle_area_px(self) -> float:
        return float(self.step_px[0] * self.step_px[1])

    @property
    def area_px(self) -> float:
        return len(self.particles_px) * self.particle_area_px

    @property
    def height_px(self) -> float:
        return float(self.box[3] - self.box[1])

    @property
    def looks_lone(self) -> bool:
        """Whole, and as upright as one person."""
        return not self.is_cut and _LONE_ASPECTS[0] < self.height_px / (self.box[2] - self.box[0]) < _LONE_ASPECTS[1]

    def _in_source(self, points: np.ndarray) -> np.ndarray:
        return (points + self.corner + 0.5) * self.step_px


def silhouettes_of(mask_logits: np.ndarray, frame_shape: tuple[int, ...]) -> list[Silhouette]:
    """The blobs of a map that spans the frame, enlarged bilinearly as in DeepLabv3+'s last step, less any specks."""
    fine = cv2.resize(mask_logits, None, fx=_PARTICLES_PER_CELL, fy=_PARTICLES_PER_CELL)
    _, labels, blobs, _ = cv2.connectedComponentsWithStats((fine > 0).view(np.uint8))
    step_px = np.divide(frame_shape[1::-1], fine.shape[::-1])
    return [
        Silhouette(
            labels[top : top + height, left : left + width] == label,
            np.array([left, top]),
            step_px,
            is_cut=min(left, top, fine.shape[1] - left - width, fine.shape[0] - top - height) == 0,
        )
        for label, (left, top, width, height, particles) in enumerate(blobs.tolist())
        if label and particles >= _MIN_PARTICLES
    ]


def silhouettes_in(sighting: Sighting, frame_shape: tuple[int, ...]) -> list[Silhouette]:
    """Those of its mask, found once."""
    logits = np.asarray(sighting.mask_logits)
    # A copy of a sighting shares its store but may have another mask. Holding the mask keeps its id from reuse.
    if (key := (id(logits), *frame_shape[:2])) not in sighting.silhouettes:
        sighting.silhouettes[key] = logits, silhouettes_of(logits, frame_shape)
    return sighting.silhouettes[key][1]


def as_people(silhouettes: list[Silhouette]) -> People:
    """One sure candidate for each silhouette, however many people it holds."""
    return People(np.reshape([silhouette.box for silhouette in silhouettes], (-1, 4)), np.ones(len(silhouettes)))


def owners(people: People, silhouettes: list[Silhouette]) -> np.ndarray:
    """For each person, the index of the silhouette that fits their box best, or -1 if none overlaps it."""
    overlap = iou(people.boxes, as_people(silhouettes).boxes)
    return np.column_stack([np.zeros(len(people)), overlap]).argmax(axis=1) - 1
