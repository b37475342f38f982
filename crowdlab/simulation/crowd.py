"""Where simulated people are: goal-seeking walkers who avoid each other, and may panic."""

from dataclasses import dataclass, field

import numpy as np

from crowdlab.geometry.vectors import unit
from crowdlab.simulation.camera import Camera
from crowdlab.simulation.cast import Actor
from crowdlab.simulation.gait import STEP_S, stepped

_RELAXATION_S = 0.35
_ALARM_SPREAD_M_S = 25.0
_SETTING_OFF_S = 4.0
_REST_M_S = 0.4


@dataclass(frozen=True)
class Scenario:
    """What happens in a simulated clip. The same scenario always gives the same pixels."""

    duration_s: float = 12.0
    fps: float = 25.0
    walkers: int = 12
    standers: int = 3
    runners: int = 0
    arrivals: int = 0
    """People who pour in from the left from `arrival_s` on, briskly, as from a train."""
    arrival_s: float = 3.0
    setting_off_s: float | None = None
    """When those who stand begin to walk off, one after another, as at a green light."""
    panic_s: float | None = None
    panic_origin: tuple[float, float] = (0.5, 0.35)
    """The place people flee from, as fractions of the floor: see `Camera.floor_point`."""
    walking_m_s: float = 1.25
    pause_s: float = 0.0
    """Walkers stop for up to this long wherever they were heading."""
    fleeing_m_s: float = 3.8
    hesitation_s: float = 0.3
    """People take up to this long to react to a panic."""
    pillars: int = 1
    camera: Camera = field(default_factory=Camera)
    seed: int = 0
    actors: tuple[Actor, ...] = ()
    """People who follow a script. If there are any, they take the place of all others."""


class Crowd:
    """The state of everyone in a scenario, one row per person."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._rng = rng = np.random.default_rng([scenario.seed, 0])
        self._steps = 0
        groups = [scenario.walkers, scenario.standers, scenario.runners, scenario.arrivals]
        size = sum(groups)
        self._is_arrival = np.repeat([False, False, False, True], groups)
        pace_m_s = np.repeat(
            [scenario.walking_m_s, scenario.walking_m_s, scenario.fleeing_m_s, 1.2 * scenario.walking_m_s], groups
        )
        self._pace_m_s = pace_m_s * rng.uniform(0.8, 1.2, size)
        self._flight_m_s = scenario.fleeing_m_s * rng.uniform(0.8, 1.2, size)
        self._reaction_s = rng.uniform(0.0, scenario.hesitation_s, size)
        self._entry_s = np.where(self._is_arrival, scenario.arrival_s + rng.uniform(0, 5, size), 0.0)
        self._origin_m = scenario.camera.floor_point(np.array(scenario.panic_origin))

        start, goal = rng.uniform(0.05, 0.95, (2, size, 2))
        start[self._is_arrival, 0], goal[self._is_arrival, 0] = -0.08, 5.0
        goal[self._is_arrival, 1] = start[self._is_arrival, 1]
        self._standing_until_s = np.where(np.repeat([False, True, False, False], groups), np.inf, 0.0)
        if scenario.setting_off_s is not None:
            waiting = np.isinf(self._standing_until_s)
            self._standing_until_s[waiting] = scenario.setting_off_s + rng.uniform(0, _SETTING_OFF_S, waiting.sum())
            goal[waiting, 0] = 5.0
        self.position_m = scenario.camera.floor_point(start)
        self._goal_m = scenario.camera.floor_point(goal)
        self.velocity_m_s = self._calm_velocity()
        self.facing = unit(self._goal_m - self.position_m)
        self.gait_rad = rng.uniform(0, 2 * np.pi, size)
        self.crouch = np.zeros(size)

    @property
    def present(self) -> np.ndarray:
        return self._entry_s <= self._steps * STEP_S

    def advance_to(self, time_s: float) -> None:
        while self._steps < round(time_s / STEP_S):
            self._step()

    def _step(self) -> None:
        arrived = np.linalg.norm(self._goal_m - self.position_m, axis=1) < 0.7
        fresh_goals = self._rng.uniform(0.03, 0.97, (int(arrived.sum()), 2))
        self._goal_m[arrived] = self._scenario.camera.floor_point(fresh_goals)
        pauses_s = self._scenario.pause_s * self._rng.random(len(fresh_goals))
        self._standing_until_s[arrived] = np.maximum(self._standing_until_s[arrived], self._steps * STEP_S + pauses_s)

        wanted_m_s = self._wanted_velocity()
        self.velocity_m_s += ((wanted_m_s - self.velocity_m_s) / _RELAXATION_S + self._avoidance()) * STEP_S
        at_rest = ~wanted_m_s.any(axis=1) & (np.linalg.norm(self.velocity_m_s, axis=1) < _REST_M_S)
        self.velocity_m_s[at_rest] = 0.0  # those who stand are not pushed about
        self.position_m += self.velocity_m_s * STEP_S * self.present[:, None]

        self.facing, self.gait_rad = stepped(self.facing, self.gait_rad, self.velocity_m_s)
        self._steps += 1

    def _calm_velocity(self) -> np.ndarray:
        under_way = self._standing_until_s <= self._steps * STEP_S
        return unit(self._goal_m - self.position_m) * (self._pace_m_s * under_way)[:, None]

    def _wanted_velocity(self) -> np.ndarray:
        calm = self._calm_velocity()
        if self._scenario.panic_s is None:
            return calm
        away_m = self.position_m - self._origin_m
        alarmed_s = self._scenario.panic_s + self._reaction_s + np.linalg.norm(away_m, axis=1) / _ALARM_SPREAD_M_S
        fleeing = alarmed_s <= self._steps * STEP_S
        return np.where(fleeing[:, None], unit(away_m) * self._flight_m_s[:, None], calm)

    def _avoidance(self) -> np.ndarray:
        """Helbing's exponential repulsion, in m/s^2."""
        apart_m = self.position_m[:, None] - self.position_m[None]
        strength = 4.0 * np.exp((0.6 - np.linalg.norm(apart_m, axis=2)) / 0.25).clip(max=2) * self.present
        return (unit(apart_m) * strength[..., None]).sum(axis=1)
