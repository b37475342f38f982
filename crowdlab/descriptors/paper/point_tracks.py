"""Dominant motion (equation 13): Lucas-Kanade point tracks, clustered into streams."""

from collections import deque
from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from crowdlab.descriptors.paper.lcss import POINTS, Stream, cluster_tracks
from crowdlab.geometry.sketch import Sketch, colour_of
from crowdlab.motion.silhouette_view import SilhouetteView
from crowdlab.records import Features


@dataclass
class PointTrackStreams:
    seeding_frames: int
    """New points are sampled on the silhouettes once in this many frames."""
    max_points: int
    length_s: float
    """Tracks are clustered by their latest stretch of this length. Younger ones wait."""
    min_travel: float
    """Tracks that go less far in that time, in body heights, are left out."""
    reach: float
    """Points closer than this, in body heights, count as common to two tracks."""

    meanings: ClassVar = {
        "motion.streams": "the number of streams of motion",
        "motion.dominant_speed": "the speed of the dominant stream",
        "motion.mean_speed": "the speed of all streams",
        "motion.top_speed": "the speed of the fastest stream",
        "motion.moving_share": "the share of points on the move",
    }

    def __post_init__(self) -> None:
        if not all(isinstance(count, int) and count > 0 for count in (self.seeding_frames, self.max_points)):
            raise ValueError("seeding_frames and max_points must be whole numbers from 1 up.")
        self._times_s: deque[float] = deque()
        self._paths_px = np.zeros((0, 0, 2), np.float32)
        """`(points, times, 2)`, with NaN before a point was sampled."""
        self._grey = np.zeros((0, 0), np.uint8)
        self._frames = 0
        self._tracks_px = np.zeros((0, POINTS, 2))
        self._streams: list[Stream] = []

    def describe(self, view: SilhouetteView) -> Features:
        self._advance(view)
        self._streams = []
        whole = self._paths_px[~np.isnan(self._paths_px[:, 0, 0])]
        if view.time_s - self._times_s[0] < self.length_s / 2 or not len(whole):
            return dict.fromkeys(self.meanings, 0.0)
        tracks_px = _resampling(np.array(self._times_s)) @ whole
        travel = np.linalg.norm(tracks_px[:, -1] - tracks_px[:, 0], axis=1) / view.height_px
        self._tracks_px, travel = tracks_px[travel >= self.min_travel], travel[travel >= self.min_travel]
        self._streams = cluster_tracks(self._tracks_px, self.reach * view.height_px)
        if not self._streams:
            return dict.fromkeys(self.meanings, 0.0)

        sizes = np.array([len(stream.members) for stream in self._streams])
        lengths_px = np.linalg.norm([stream.centre[-1] - stream.centre[0] for stream in self._streams], axis=1)
        speeds = lengths_px / view.height_px / (self._times_s[-1] - self._times_s[0])
        values = (
            len(sizes),
            speeds[sizes.argmax()],
            speeds @ sizes / sizes.sum(),
            speeds.max(),
            len(travel) / len(whole),
        )
        return dict(zip(self.meanings, values, strict=True))

    def draw(self, sketch: Sketch) -> None:
        """Each stream's tracks in one colour, and its centre as a thick line that ends in a dot."""
        for index, stream in enumerate(self._streams):
            for track_px in self._tracks_px[stream.members]:
                sketch.line(track_px, colour_of(index))
            sketch.line(stream.centre, colour_of(index), width_px=3)
            sketch.dots(stream.centre[-1], colour_of(index), 4)

    def _advance(self, view: SilhouetteView) -> None:
        points: np.ndarray = np.zeros((0, 2), np.float32)
        if len(self._paths_px):
            latest = np.ascontiguousarray(self._paths_px[:, -1])
            points, found, _ = cv2.calcOpticalFlowPyrLK(self._grey, view.grey, latest, None, winSize=(11, 11))
            x, y = np.nan_to_num(points).round().clip(0, np.subtract(view.grey.shape[::-1], 1)).astype(int).T
            kept = (found[:, 0] == 1) & view.mask[y, x]
            self._paths_px, points = self._paths_px[kept], points[kept]
        if self._frames % self.seeding_frames == 0:
            fresh = self._fresh_points(view, points)
            unknown = np.full((len(fresh), *self._paths_px.shape[1:]), np.nan, np.float32)
            self._paths_px, points = np.concatenate([self._paths_px, unknown]), np.concatenate([points, fresh])
        self._times_s.append(view.time_s)
        while len(self._times_s) > 2 and view.time_s - self._times_s[1] >= 0.99 * self.length_s:
            self._times_s.popleft()
        self._paths_px = np.concatenate([self._paths_px, points[:, None]], axis=1)[:, -len(self._times_s) :]
        self._grey, self._frames = view.grey, self._frames + 1

    def _fresh_points(self, view: SilhouetteView, taken: np.ndarray) -> np.ndarray:
        free, spacing_px = view.mask.astype(np.uint8), max(2, round(0.12 * view.height_px))
        for point in taken.round().astype(int).tolist():
            cv2.circle(free, point, spacing_px, (0,), cv2.FILLED)
        room = self.max_points - len(taken)
        corners = cv2.goodFeaturesToTrack(view.grey, room, 0.01, spacing_px, mask=free) if room > 0 else None
        return np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)


def _resampling(times_s: np.ndarray) -> np.ndarray:
    """The matrix that interpolates values at these times to `POINTS` evenly spread ones."""
    wanted_s = np.linspace(times_s[0], times_s[-1], POINTS)
    return np.column_stack([np.interp(wanted_s, times_s, unit) for unit in np.eye(len(times_s))])
