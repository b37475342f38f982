"""Hungarian tracking with a Kalman filter in seconds and body heights, so that one setting serves any camera."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry import appearance
from crowdlab.geometry.assignment import assign_pairs
from crowdlab.geometry.boxes import from_crown_and_size, to_crown_and_size
from crowdlab.records import UNTRACKED, Frame, People
from crowdlab.tracking import kalman

_TRACK = np.dtype(
    [
        ("id", int),
        ("crown_px", float, 2),
        ("velocity_px_s", float, 2),
        ("covariance", float, (2, 2)),  # of position and velocity, in body heights; the same for x and y
        ("size_px", float, 2),
        ("look", float, appearance.SIZE),
        ("score", float),
        ("born_s", float),
        ("seen_s", float),
        ("hits", int),
    ]
)
_SIZE_MEMORY_S = 0.15
_LOOK_MEMORY_S = 1.0
_FIRST_SPEED_SPREAD = 0.8


@dataclass
class HungarianTracker:
    start_score: float
    """Weaker candidates can only continue a track."""
    sure_score: float
    """A candidate this strong is reported at once."""
    confirm_s: float
    """Any other must be seen for this long first."""
    memory_s: float
    position_noise: float
    """In body heights."""
    agility: float
    """How far a person's velocity drifts in a second, in body heights per second."""
    swerve_surprise: float
    size_noise: float
    look_weight: float
    max_cost: float
    max_weak_cost: float

    def __post_init__(self) -> None:
        self._tracks = np.zeros(0, _TRACK)
        self._time_s: float | None = None
        self._next_id = 1

    def update(self, frame: Frame, candidates: People) -> People:
        """The confirmed people seen in this frame, with ids and velocities."""
        is_first = self._time_s is None
        self._predict(frame.time_s)
        seen = self._as_tracks(frame, candidates)
        rows, columns = self._match(seen)
        self._tracks[rows] = self._corrected(self._tracks[rows], seen[columns])

        is_new = seen["score"] >= self.start_score
        is_new[columns] = False
        tracks = np.concatenate([self._tracks, seen[is_new]])
        proven = (tracks["score"] >= self.sure_score) | (tracks["seen_s"] - tracks["born_s"] >= self.confirm_s)
        confirmed = (tracks["id"] == UNTRACKED) & (proven | is_first)
        tracks["id"][confirmed] = self._next_id + np.arange(confirmed.sum())
        self._next_id += int(confirmed.sum())
        # A track is remembered for about as long as it was seen, so that a flicker cannot capture passers-by.
        patience_s = np.minimum(self.memory_s, 0.15 + 2 * (tracks["seen_s"] - tracks["born_s"]))
        self._tracks = tracks[frame.time_s - tracks["seen_s"] <= patience_s]
        return _as_people(tracks[(tracks["id"] != UNTRACKED) & (tracks["seen_s"] == frame.time_s)])

    def _predict(self, time_s: float) -> None:
        step_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        self._tracks["crown_px"] += self._tracks["velocity_px_s"] * step_s
        self._tracks["covariance"] = kalman.predicted(self._tracks["covariance"], step_s, self.agility)

    def _as_tracks(self, frame: Frame, candidates: People) -> np.ndarray:
        """Each candidate as the track that it would start."""
        seen = np.zeros(len(candidates), _TRACK)
        seen["id"], seen["hits"], seen["score"] = UNTRACKED, 1, candidates.scores
        seen["crown_px"], seen["size_px"] = to_crown_and_size(candidates.boxes)
        seen["covariance"] = np.diag([self.position_noise**2, _FIRST_SPEED_SPREAD**2])
        seen["look"] = appearance.describe(frame.image, candidates.boxes)
        seen["born_s"] = seen["seen_s"] = frame.time_s
        return seen

    def _match(self, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Strong candidates choose first; weak ones get the tracks that are left, at a lower cost only."""
        rows, columns, costs = self._costs(seen)
        is_strong = seen["score"][columns] >= self.start_score
        strong = assign_pairs(rows[is_strong], columns[is_strong], costs[is_strong], self.max_cost)
        is_free = np.ones(len(self._tracks), bool)
        is_free[strong[0]] = False
        left = is_free[rows] & ~is_strong
        weak = assign_pairs(rows[left], columns[left], costs[left], self.max_weak_cost)
        return np.concatenate([strong[0], weak[0]]), np.concatenate([strong[1], weak[1]])

    def _costs(self, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Roughly the negative log-likelihood that a candidate (column) continues a track (row), for pairs in reach."""
        tracks = self._tracks
        heights_px, variance = tracks["size_px"][:, 1], tracks["covariance"][:, 0, 0] + self.position_noise**2
        vagueness, spread_px2 = 0.5 * np.log(variance / self.position_noise**2), heights_px**2 * variance
        # Beyond this, distance alone costs too much, so a crowd's far pairs need no further thought.
        reach_px2 = 6 * np.expm1((max(self.max_cost, self.max_weak_cost) - vagueness) / 4) * spread_px2
        distances_px2 = cdist(tracks["crown_px"], seen["crown_px"], "sqeuclidean")
        rows, columns = np.divmod(np.flatnonzero(distances_px2 < reach_px2[:, None]), max(1, len(seen)))
        surprise = distances_px2[rows, columns] / spread_px2[rows]
        growth = np.log(seen["size_px"][columns, 1] / heights_px[rows]) / self.size_noise
        unlikeness = np.abs(tracks["look"][rows] - seen["look"][columns]).sum(axis=1) / appearance.SIZE
        # Student's t rather than a Gaussian, because people do bolt, and half-hidden ones change size.
        costs = 4 * np.log1p(surprise / 6) + vagueness[rows] + 2 * np.log1p(growth**2 / 3)
        return rows, columns, costs + self.look_weight * unlikeness

    def _corrected(self, tracks: np.ndarray, seen: np.ndarray) -> np.ndarray:
        miss_px = seen["crown_px"] - tracks["crown_px"]
        # A miss far beyond the expected one means that the person changed course, so the past counts for less.
        variance = tracks["covariance"][:, 0, 0] + self.position_noise**2
        surprise = (miss_px**2).sum(axis=1) / (tracks["size_px"][:, 1] ** 2 * variance)
        covariance = tracks["covariance"] * (surprise / self.swerve_surprise).clip(1, 4)[:, None, None]
        gain, tracks["covariance"] = kalman.corrected(covariance, self.position_noise)
        tracks["crown_px"] += gain[:, :1] * miss_px
        tracks["velocity_px_s"] += gain[:, 1:] * miss_px

        tracks["hits"] += 1
        gap_s = seen["seen_s"] - tracks["seen_s"]
        for name, memory_s in (("size_px", _SIZE_MEMORY_S), ("look", _LOOK_MEMORY_S)):
            share = np.maximum(-np.expm1(-gap_s / memory_s), 1 / tracks["hits"]).clip(max=0.6)
            tracks[name] += share[:, None] * (seen[name] - tracks[name])
        tracks["score"], tracks["seen_s"] = seen["score"], seen["seen_s"]
        return tracks


def _as_people(tracks: np.ndarray) -> People:
    boxes = from_crown_and_size(tracks["crown_px"], tracks["size_px"])
    return People(boxes, tracks["score"], tracks["id"], tracks["velocity_px_s"] / tracks["size_px"][:, 1:])
