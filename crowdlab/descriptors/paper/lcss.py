"""Clusters point tracks by their longest common subsequence (the paper's algorithm 1)."""

from dataclasses import dataclass

import numpy as np

POINTS = 8
"""Tracks are compared at this many evenly timed points."""
_MAX_COST = 0.5
_TRACKS_FOR_FIT = 3
_TIMES = np.vander(np.linspace(-1, 1, POINTS), 3)
_LEAST_SQUARES_PARABOLA = _TIMES @ np.linalg.pinv(_TIMES)


def common_lengths(close: np.ndarray) -> np.ndarray:
    """The longest common subsequence for each table `(..., i, j)` of which points count as equal."""
    lengths = np.zeros((*close.shape[:-2], close.shape[-1] + 1), np.int16)
    for row in np.moveaxis(close, -2, 0):
        lengths[..., 1:] = np.maximum.accumulate(np.maximum(lengths[..., 1:], lengths[..., :-1] + row), axis=-1)
    return lengths[..., -1]


def matching_costs(tracks: np.ndarray, reach: float) -> np.ndarray:
    """`1 - LCSS / POINTS` for each pair of tracks `(tracks, POINTS, 2)`. Those that head apart cost 1."""
    points = tracks[..., 0] + 1j * tracks[..., 1]
    heading = points[:, -1] - points[:, 0]
    is_aligned = np.abs(np.angle(heading[:, None] * heading.conj())) < np.pi / 4
    middle, radius = points.mean(axis=1), np.abs(points - points.mean(axis=1, keepdims=True)).max(axis=1)
    is_near = np.abs(middle[:, None] - middle) < reach + radius[:, None] + radius
    first, second = np.nonzero(np.triu(is_aligned & is_near))
    costs = np.ones((len(tracks), len(tracks)))
    close = np.abs(points[first, :, None] - points[second, None]) < reach
    costs[first, second] = costs[second, first] = 1 - common_lengths(close) / POINTS
    return costs


@dataclass(frozen=True)
class Stream:
    centre: np.ndarray
    members: np.ndarray
    """Indices of tracks."""


def cluster_tracks(tracks: np.ndarray, reach: float) -> list[Stream]:
    """Longest first, a track joins the nearest cluster or founds one; clusters over half alike are then merged."""
    order = np.argsort(-np.linalg.norm(tracks[:, -1] - tracks[:, 0], axis=1), kind="stable")
    clusters = [order[members] for members in _follow_leaders(matching_costs(tracks[order], reach))]
    centres = np.reshape([_centre(tracks[members]) for members in clusters], (-1, POINTS, 2))
    merged = (np.concatenate([clusters[c] for c in group]) for group in _follow_leaders(matching_costs(centres, reach)))
    return [Stream(_centre(tracks[members]), members) for members in merged]


def _follow_leaders(costs: np.ndarray) -> list[list[int]]:
    clusters: dict[int, list[int]] = {}
    for index, row in enumerate(costs.tolist()):
        nearest = min(clusters, key=row.__getitem__, default=index)
        clusters.setdefault(nearest if row[nearest] < _MAX_COST else index, []).append(index)
    return list(clusters.values())


def _centre(members: np.ndarray) -> np.ndarray:
    return _LEAST_SQUARES_PARABOLA @ members.mean(axis=0) if len(members) >= _TRACKS_FOR_FIT else members[0]
