"""Particle convection (equations 10 to 12)."""

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from crowdlab.geometry.sketch import RED, YELLOW, Sketch
from crowdlab.motion.silhouette_view import SilhouetteView
from crowdlab.records import Features

_MAX_PARTICLES = 4000


def interaction_force(
    *, flow: np.ndarray, mean_flow: np.ndarray, acceleration: np.ndarray, panic_weight: float, relaxation_s: float
) -> np.ndarray:
    """`(desired - actual) / relaxation_s - acceleration`, in the unit of `acceleration`.

    The actual velocity is `mean_flow`, and the desired one `(1 - panic_weight) * flow + panic_weight * mean_flow`.
    """
    desired = (1 - panic_weight) * flow + panic_weight * mean_flow
    return (desired - mean_flow) / relaxation_s - acceleration


@dataclass
class InteractionForce:
    panic_weight: float
    relaxation_s: float
    neighbourhood: float
    """The side of the square over which flow is averaged, in body heights."""

    meanings: ClassVar = {
        "convection.force": "the force on contour particles",
        "convection.top_force": "the force on the most pressed contour particles",
        "convection.push": "the force along the contour particles' motion",
        "convection.speed": "the speed of contour particles",
    }

    def __post_init__(self) -> None:
        self._mean_moves: tuple[np.ndarray, float] | None = None
        self._particles_px = self._arrows_px = np.zeros((0, 2))

    def describe(self, view: SilhouetteView) -> Features:
        mean_moves = cv2.blur(view.moves_px, (2 * round(self.neighbourhood * view.height_px / 2) + 1,) * 2)
        earlier_moves, earlier_gap_s = self._mean_moves or (mean_moves, view.gap_s)
        self._mean_moves = (mean_moves, view.gap_s) if np.isfinite(view.gap_s) else None
        particles = np.concatenate([np.zeros((0, 2)), *(silhouette.contour_px for silhouette in view.silhouettes)])
        self._particles_px = self._arrows_px = particles = particles[:: 1 + len(particles) // _MAX_PARTICLES]
        if not len(particles):
            return dict.fromkeys(self.meanings, 0.0)

        moved_px = _bilinear(mean_moves, particles)
        actual = moved_px * view.speed_per_px
        earlier = _bilinear(earlier_moves, particles - moved_px) / view.height_px / earlier_gap_s
        force = interaction_force(
            flow=_bilinear(view.moves_px, particles) * view.speed_per_px,
            mean_flow=actual,
            acceleration=(actual - earlier) / view.gap_s,
            panic_weight=self.panic_weight,
            relaxation_s=self.relaxation_s,
        )
        self._arrows_px = particles + 0.03 * view.height_px * force
        strength, speed = np.hypot(*force.T), np.hypot(*actual.T)
        push = np.abs((force * actual).sum(axis=1)).mean()
        values = strength.mean(), np.quantile(strength, 0.9), push, speed.mean()
        return dict(zip(self.meanings, values, strict=True))

    def draw(self, sketch: Sketch) -> None:
        """Figure 15: the contour particles, and the force on some of them."""
        sketch.dots(self._particles_px[::2], YELLOW)
        for arrow in zip(self._particles_px[::8], self._arrows_px[::8], strict=True):
            sketch.line(arrow, RED)


def _bilinear(field: np.ndarray, points_px: np.ndarray) -> np.ndarray:
    places = (points_px[None] - 0.5).astype(np.float32)
    return cv2.remap(field, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]  # type: ignore[call-overload]
