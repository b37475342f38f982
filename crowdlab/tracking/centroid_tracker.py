"""Kalman and Hungarian tracking of centroids, in pixels: section 3 of Shuaau, Thang and Lai (2019)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry.assignment import assign
from crowdlab.records import UNTRACKED, Frame, People
from crowdlab.tracking import kalman

_TRACK = np.dtype(
    [
        ("id", int),
        ("centre_px", float, 2),
        ("velocity_px_s", float, 2),
        ("covariance", float, (2, 2)),
        ("age_s", float),
        ("visible_s", float),
        ("unseen_s", float),
        ("backlog", object),  # rows of time, box and score, until the track is reliable
    ]
)
_FIRST_SPEED_SPREAD_PX_S = 100.0


@dataclass
class CentroidTracker:
    non_assignment_cost_px: float
    """For a track, and again for a detection, so that a pair may be twice this far apart."""
    reliable_s: float
    """A track is reported once it has been visible for longer."""
    young_s: float
    min_visibility: float
    """A young track that was seen for less of its life is deleted."""
    memory_s: float
    position_noise_px: float
    agility_px_s: float

    def __post_init__(self) -> None:
        self._tracks = np.zeros(0, _TRACK)
        self._time_s: float | None = None
        self._next_id = 1

    def update(self, frame: Frame, candidates: People) -> People:
        """The detected boxes of the reliable tracks. A prediction is never reported."""
        step_s, self._time_s = 0.0 if self._time_s is None else frame.time_s - self._time_s, frame.time_s
        tracks = self._tracks
        tracks["centre_px"] += tracks["velocity_px_s"] * step_s
        tracks["covariance"] = kalman.predicted(tracks["covariance"], step_s, self.agility_px_s)
        tracks["age_s"] += step_s
        tracks["unseen_s"] += step_s
        rows, columns = assign(cdist(tracks["centre_px"], candidates.centres_px), 2 * self.non_assignment_cost_px)
        tracks[rows] = seen = self._corrected(tracks[rows], candidates.centres_px[columns], step_s)

        is_noise = (tracks["age_s"] < self.young_s) & (tracks["visible_s"] < self.min_visibility * tracks["age_s"])
        kept = tracks[~is_noise & (tracks["unseen_s"] <= self.memory_s)]
        rows_now = np.column_stack([np.full(len(candidates), frame.time_s), candidates.boxes, candidates.scores])
        others = np.delete(np.arange(len(candidates)), columns)
        self._tracks = np.concatenate([kept, self._begun(candidates.centres_px[others], rows_now[others], step_s)])
        found = candidates[columns]
        velocities = seen["velocity_px_s"] / found.heights_px[:, None]
        people = People(found.boxes, found.scores, seen["id"], velocities)[seen["id"] != UNTRACKED]
        for track_id, backlog, row in zip(seen["id"].tolist(), seen["backlog"], rows_now[columns], strict=True):
            if track_id == UNTRACKED:
                backlog.append(row)
            elif backlog:
                people.backlog[track_id] = np.array(backlog)
                backlog.clear()
        return people

    def _corrected(self, tracks: np.ndarray, centres_px: np.ndarray, step_s: float) -> np.ndarray:
        gains, tracks["covariance"] = kalman.corrected(tracks["covariance"], self.position_noise_px)
        miss_px = centres_px - tracks["centre_px"]
        tracks["centre_px"] += gains[:, :1] * miss_px
        tracks["velocity_px_s"] += gains[:, 1:] * miss_px
        tracks["visible_s"] += step_s
        tracks["unseen_s"] = 0
        is_new = (tracks["id"] == UNTRACKED) & (tracks["visible_s"] > self.reliable_s)
        tracks["id"][is_new] = self._next_id + np.arange(is_new.sum())
        self._next_id += int(is_new.sum())
        return tracks

    def _begun(self, centres_px: np.ndarray, rows: np.ndarray, step_s: float) -> np.ndarray:
        tracks = np.zeros(len(centres_px), _TRACK)
        tracks["id"], tracks["centre_px"], tracks["age_s"], tracks["visible_s"] = UNTRACKED, centres_px, step_s, step_s
        tracks["covariance"] = np.diag([self.position_noise_px**2, _FIRST_SPEED_SPREAD_PX_S**2])
        for track, row in zip(tracks, rows, strict=True):
            track["backlog"] = [row]
        return tracks
