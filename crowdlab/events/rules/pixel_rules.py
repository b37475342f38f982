"""The rules of Shuaau, Thang and Lai (2019), in pixels. A tick stands for one of their frames, at 9.8 fps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign, score_of
from crowdlab.events.trail import FEET, HEIGHT, KEPT_TICKS, SCORE, TICKS_PER_S, TIME, WIDTH
from crowdlab.geometry.footing import Footing
from crowdlab.scene import Scene


@dataclass
class AreaEntry(Rule):
    """Section 4: the centroid is in a restricted zone, and once was not."""

    kind = "intrusion"
    scene: Scene

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        inside = {zone.name: zone.depth_px(_centroids(past[-1])) >= 0 for zone in self.scene.zones if zone.restricted}
        memory |= {name: "was outside" for name, is_inside in inside.items() if not is_inside}
        return [Sign(1.0, f"entered the restricted zone {name}", subject=name) for name in memory if inside[name]]


@dataclass
class PixelSpeed(Rule):
    """Section 5: the mean of the last `steps` speeds of the centroid."""

    kind, yields_to_others = "running", True
    min_speed_px_s: float
    steps: int

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_ticks("steps", self.steps)

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        if len(window := past[-self.steps - 1 :]) <= self.steps:
            return []
        speed_px_s = np.linalg.norm(np.diff(_centroids(window), axis=0), axis=1).mean() * TICKS_PER_S
        sign = Sign(score_of(speed_px_s, self.min_speed_px_s), f"moving at {speed_px_s:.0f} px/s", window[0])
        return [sign] * bool(speed_px_s > self.min_speed_px_s)


@dataclass
class AngleVariance(Rule):
    """Section 6: a track is old, or half as old and seen from a fixed point it swings to and fro."""

    kind, yields_to_others = "loitering", True
    min_age_s: float
    max_age_s: float
    max_variance_deg2: float
    reference_px: list[float]

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        age_s, angles_deg = (
            past[-1, TIME] - memory.setdefault("born_s", past[-1, TIME]),
            memory.setdefault("angles", []),
        )
        if age_s >= self.max_age_s:
            return [Sign(score_of(age_s, self.max_age_s), f"tracked for {age_s:.0f} s")]
        if age_s >= len(angles_deg) - 1e-3:
            ray = complex(*_centroids(past[-1]) - self.reference_px)
            angles_deg.append(abs(np.angle(ray * memory.setdefault("first_ray", ray).conjugate(), deg=True)))
        if age_s <= max(self.min_age_s, 2) or (variance := np.diff(angles_deg).var(ddof=1)) <= self.max_variance_deg2:
            return []
        return [
            Sign(score_of(variance, self.max_variance_deg2), f"angle differences have a variance of {variance:.0f}")
        ]


@dataclass
class ShrinkingBlob(Rule):
    """Section 7: the blob's area falls and its centroid sinks, at every step, with little sideways motion."""

    kind, yields_to_others = "squatting", True
    points: int
    max_x_deviation_px: float
    min_y_deviation_px: float

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_ticks("points", self.points)

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        if len(window := past[-self.points :]) < self.points:
            return []
        areas_px = window[:, [WIDTH, HEIGHT, SCORE]].prod(
            axis=1
        )  # a blob's score is the share of its box that it fills
        x, y = _centroids(window).T
        is_sinking = (np.diff(areas_px) <= 0).all() and (np.diff(y) >= 0).all()
        if not (is_sinking and x.std(ddof=1) < self.max_x_deviation_px and y.std(ddof=1) > self.min_y_deviation_px):
            return []
        return [
            Sign(score_of(y.std(ddof=1), self.min_y_deviation_px), f"the blob sank by {np.ptp(y):.0f} px", window[0])
        ]


def _check_ticks(key: str, ticks: int) -> None:
    if not isinstance(ticks, int) or not 2 <= ticks <= KEPT_TICKS:
        raise ValueError(f"{key} must be a whole number from 2 to {KEPT_TICKS}.")


def _centroids(samples: np.ndarray) -> np.ndarray:
    return samples[..., FEET] - samples[..., [HEIGHT]] * (0, 0.5)
