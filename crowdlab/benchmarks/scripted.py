"""Simulated scenes in which some people run, loiter, squat or intrude, among others who come close to doing so."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.simulation.camera import Camera
from crowdlab.simulation.cast import Actor
from crowdlab.simulation.crowd import Scenario
from crowdlab.simulation.variety import random_camera

DURATION_S = 75.0
RULE_OF_ROLE = {
    "runner": "running",
    "pacer": "loitering",
    "lingerer": "loitering",
    "squatter": "squatting",
    "intruder": "intrusion",
}
"""The other roles are normal."""
_ROLES = {"walker": 12, "waiter": 2, "skirter": 2, "runner": 3, "pacer": 1, "lingerer": 1, "squatter": 3, "intruder": 3}
_ZONE = np.array([(0.68, 0.05), (0.98, 0.05), (0.98, 0.33), (0.68, 0.33)])
"""As fractions of the floor. A passer-by may cut its corner, and is then an intruder too."""
_EXITS = ((-0.12, 0.15, -0.12, 0.9), (1.12, 0.5, 1.12, 0.9), (0.1, 1.5, 0.9, 1.5), (0.1, -0.15, 0.5, -0.15))


@dataclass(frozen=True)
class Play:
    scenario: Scenario
    roles: list[str]
    """Of each actor, whose id in the truth is their place here, from 1."""
    acts_s: list[tuple[float, float]]
    """When each does what their role is named for."""
    restricted_px: np.ndarray


def random_play(seed: int, fps: float) -> Play:
    rng = np.random.default_rng([seed, 3])
    camera = random_camera(rng, 480, 368)
    roles = [role for role, count in _ROLES.items() for _ in range(count)]
    spots_m = _spots_m(camera, roles, rng)
    scripts = (_Script(camera, rng).written(role, spot_m) for role, spot_m in zip(roles, spots_m, strict=True))
    actors, acts_s = zip(*scripts, strict=True)
    zone_px = camera.project(np.pad(camera.floor_point(_ZONE), ((0, 0), (0, 1))))[0]
    return Play(Scenario(DURATION_S, fps, actors=actors, camera=camera, seed=seed), roles, list(acts_s), zone_px)


def _spots_m(camera: Camera, roles: list[str], rng: np.random.Generator) -> list[np.ndarray]:
    """A place for each to pass or stop at: of a few, the farthest from where others stop."""
    stops, spots = [np.array([9.0, 9.0])], []
    for role in reversed(roles):
        margin = 0.35 if role == "pacer" else 0.1  # so that the whole beat is in view
        places = rng.uniform((margin, 0.2), (1 - margin, 0.95 - margin / 2), (12, 2))
        places = places[(places[:, 0] < 0.55) | (places[:, 1] > 0.6)]
        spots.append(places[cdist(places, stops).min(axis=1).argmax()])
        stops += spots[-1:] if role in ("waiter", "pacer", "lingerer", "squatter") else []
    return [camera.floor_point(spot) for spot in reversed(spots)]


class _Script:
    """One actor's path, leg by leg."""

    def __init__(self, camera: Camera, rng: np.random.Generator) -> None:
        self._camera, self._rng = camera, rng
        self._path: list[tuple[float, ...]] = []
        self._pace_m_s = rng.uniform(0.9, 1.8)

    def written(self, role: str, spot_m: np.ndarray) -> tuple[Actor, tuple[float, float]]:
        rng = self._rng
        entry, leaving = rng.choice(len(_EXITS), 2, replace=False)
        if role in ("pacer", "lingerer"):
            self._path.append((0.0, *spot_m))
        else:
            self._pace_m_s = rng.uniform(3.3, 5.0) if role == "runner" else self._pace_m_s
            self._path.append((0.0, *self._floor(*_EXITS[entry if role not in ("intruder", "skirter") else 1])))
            self._go(self._floor(0.75, 0.5, 0.85, 0.6) if role in ("intruder", "skirter") else spot_m)
            delay_s = rng.uniform(5, DURATION_S - 15) - self._now_s
            self._path = [(time_s + delay_s, x, y) for time_s, x, y in self._path]
        began_s = self._now_s
        squat_s = self._act(role, spot_m)
        act_s = (0.0, DURATION_S) if role == "runner" else squat_s or (began_s, self._now_s)
        self._go(self._floor(*_EXITS[leaving if role not in ("intruder", "skirter") else 0]))
        return Actor(tuple(self._path), squat_s), act_s

    def _act(self, role: str, spot_m: np.ndarray) -> tuple[float, float] | None:
        rng = self._rng
        if role == "waiter":
            self._wait(rng.uniform(3, 25))
        elif role == "squatter":
            self._wait(rng.uniform(0.3, 2))
            down_s = self._now_s
            self._wait(rng.uniform(4, 8))
            return down_s, self._now_s - 1
        elif role in ("intruder", "skirter"):
            self._go(self._floor(0.78, 0.13, 0.88, 0.22) if role == "intruder" else self._floor(0.75, 0.4, 0.85, 0.43))
            self._wait(rng.uniform(0, 4))
            self._go(self._floor(0.6, 0.5, 0.7, 0.6))
        elif role == "pacer":
            angle_rad, self._pace_m_s = rng.uniform(0, np.pi), rng.uniform(0.6, 1.2)
            reach_m = rng.uniform(1, 2.2) * np.array([np.cos(angle_rad), np.sin(angle_rad)])
            while self._now_s < 45:
                self._go(spot_m + (reach_m := -reach_m) + rng.normal(0, 0.15, 2))
                self._wait(rng.uniform(0, 1))
        elif role == "lingerer":
            while self._now_s < DURATION_S:
                self._wait(rng.uniform(8, 30))
                self._go(spot_m + rng.normal(0, 0.3, 2))
        return None

    @property
    def _now_s(self) -> float:
        return self._path[-1][0]

    def _floor(self, *corners: float) -> np.ndarray:
        return self._camera.floor_point(self._rng.uniform(corners[:2], corners[2:]))

    def _go(self, goal_m: np.ndarray) -> None:
        self._path.append((self._now_s + float(np.linalg.norm(goal_m - self._path[-1][1:])) / self._pace_m_s, *goal_m))

    def _wait(self, pause_s: float) -> None:
        self._path.append((self._now_s + pause_s, *self._path[-1][1:]))
