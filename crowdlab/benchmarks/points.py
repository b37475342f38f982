"""Footage in which each person is labelled by one point."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from crowdlab.geometry.boxes import around_points, points_in
from crowdlab.records import Frame, People
from crowdlab.video.frame_folder import FrameFolder


@dataclass(frozen=True)
class PointCamera:
    region: np.ndarray
    """True at the pixels where a person's point counts."""
    heights_px: np.ndarray
    """For each image row, the height of a person whose point is there."""
    drop: float
    """From the top of a person to their point, in body heights."""

    def people_at(self, points_px: np.ndarray, ids: np.ndarray | None = None) -> People:
        """Full-body boxes of the usual size around labelled points."""
        heights_px = self.heights_px[self._pixels(points_px)[:, 1]]
        return People(around_points(points_px, heights_px, self.drop), np.ones(len(points_px)), ids)

    def points_of(self, people: People) -> np.ndarray:
        return points_in(people.boxes, self.drop)

    def in_region(self, people: People) -> People:
        return people[self.covers(self.points_of(people))]

    def covers(self, points_px: np.ndarray) -> np.ndarray:
        x, y = (pixels := self._pixels(points_px)).T
        return self.region[y, x] & (np.abs(points_px - pixels - 0.5) <= 0.5 + 1e-5).all(axis=1)

    def rows_at(self, drop: float) -> np.ndarray:
        """For each row of `heights_px`, the row of another place on the same body."""
        return np.arange(len(self.heights_px)) + 0.5 + (drop - self.drop) * self.heights_px

    def _pixels(self, points_px: np.ndarray) -> np.ndarray:
        # The small step keeps a point on a pixel's edge in place through the round trip to a box.
        return np.floor(points_px + 1e-6).astype(int).clip(0, np.array(self.region.shape[::-1]) - 1)


@dataclass(frozen=True)
class PointClip:
    name: str
    source: FrameFolder
    truth: dict[int, People]
    """By frame number, for the frames that belong to the clip. People outside the region are included."""

    def frames(self) -> Iterator[Frame]:
        return self.source.numbered(sorted(self.truth))

    def part(self, first: int, last: int) -> "PointClip":
        return replace(self, truth={number: self.truth[number] for number in range(first, last + 1)})


@dataclass(frozen=True)
class PointSet:
    camera: PointCamera
    fit: list[PointClip]
    """The part of the training split that networks learn from."""
    val: list[PointClip]
    """The rest of the training split."""
    test: list[PointClip]
    has_identities: bool


def from_matlab(locations: np.ndarray, columns: int) -> np.ndarray:
    """Points from 0 at the picture's corner. MATLAB's first pixel is centred on 1, and it squeezes a lone point."""
    return np.reshape(locations, (-1, columns))[:, :2].astype(float) - 0.5
