"""Mends identities. A rule about a whole minute would otherwise fail at each track that breaks or changes person."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from crowdlab.events.trail import FEET, HEIGHT, TICKS_PER_S, TIME, Trail
from crowdlab.geometry.assignment import assign

_ALIKE, _UNLIKE = 0.4, 0.8
"""Mean differences of looks: one person is seldom beyond the second, and two are seldom within the first."""
_UNSEEN_SPEED = 0.5
"""How fast someone may have gone on out of sight, in body heights per second."""
_BLIND_SHARE = 0.7
"""Of the distance, for detections that come without pictures."""
_YOUNG_TICKS = 3 * TICKS_PER_S
_SWAPPING_DISTANCE, _SWAPPING_COST = 1.5, 0.25


def rejoined(lost: list[Trail], samples: np.ndarray, looks: np.ndarray, distance: float) -> dict[int, Trail]:
    """The lost trails that new tracks go on with, by their rows. Only looks can vouch for one beyond `distance`."""
    ends = np.array([trail.latest for trail in lost])
    unlikeness = _unlikeness([trail.look for trail in lost], looks)
    leeway = _UNSEEN_SPEED * (samples[0, TIME] - ends[:, [TIME]]) * (unlikeness < _ALIKE) * looks.any()
    distance *= 1 if looks.any() else _BLIND_SHARE
    costs = np.maximum(_distances(ends, samples) / (distance + leeway + 1e-9), unlikeness / _UNLIKE)
    return {column: lost[row] for row, column in zip(*assign(costs, 1.0), strict=True)}


def swapped(trails: list[Trail], lost: list[Trail]) -> list[Trail]:
    """The trails in view, dealt out again among their tracks if a neighbour's trail explains some looks far better."""
    if all(np.abs(trail.look - trail.recent_look).mean() < _ALIKE for trail in trails):
        return trails
    everyone, recent_looks = trails + lost, [trail.recent_look for trail in trails]
    latest = np.array([trail.latest for trail in everyone])
    costs = _unlikeness([trail.look for trail in everyone], recent_looks).clip(max=2 * _UNLIKE)
    is_own = np.eye(len(everyone), len(trails)) > 0
    costs += _SWAPPING_COST * ~is_own
    # A trail that has just begun has no past to keep, and takes whichever track is left over.
    young = np.flatnonzero([trail.age_ticks < _YOUNG_TICKS for trail in trails])
    costs[young] = np.where(is_own[young], _ALIKE, _ALIKE + _SWAPPING_COST / 2)
    costs[_distances(latest, latest[: len(trails)]) > _SWAPPING_DISTANCE] = np.inf
    chosen = [everyone[row] for row in linear_sum_assignment(costs.T)[1]]
    for trail, look in zip(chosen, recent_looks, strict=True):
        trail.recent_look = look
    return chosen


def _unlikeness(first: list[np.ndarray], second: list[np.ndarray] | np.ndarray) -> np.ndarray:
    return cdist(first, second, "cityblock") / len(first[0])


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between heads, in body heights, with any difference in size added."""
    crowns = (rows[:, FEET] - rows[:, [HEIGHT]] * (0, 1) for rows in (first, second))
    return cdist(*crowns) / first[:, [HEIGHT]] + np.abs(np.log(second[:, HEIGHT] / first[:, [HEIGHT]]))
