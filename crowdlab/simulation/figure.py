"""Draws one jointed, clothed person as a camera sees them."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.simulation.camera import Camera

_SUPERSAMPLING = 3
_SKINS_BGR = np.array([(150, 180, 225), (115, 150, 200), (80, 110, 160), (50, 70, 105)])


@dataclass(frozen=True)
class Look:
    height_m: float
    build: float
    shirt: np.ndarray
    trousers: np.ndarray
    skin: np.ndarray
    hair: np.ndarray
    long_sleeves: bool

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Look":
        return cls(
            height_m=rng.uniform(1.58, 1.88),
            build=rng.uniform(0.95, 1.25),
            shirt=rng.uniform(0.25, 1.0) * (rng.uniform(20, 255, 3) * 0.7 + rng.uniform(0, 75)),
            trousers=rng.uniform(15, 90) + rng.uniform(0, 1, 3) * (45, 20, 15),
            skin=_SKINS_BGR[rng.integers(len(_SKINS_BGR))],
            hair=rng.uniform(12, 70) * np.array([0.7, 0.9, 1.3]),
            long_sleeves=rng.random() < 0.6,
        )


@dataclass(frozen=True)
class Sprite:
    """Something upright, ready to lay over a picture."""

    pixels: np.ndarray
    """BGRA, colours premultiplied by alpha."""
    corner_px: tuple[int, int]


def draw_person(
    camera: Camera,
    look: Look,
    *,
    position_m: np.ndarray,
    facing: np.ndarray,
    speed_m_s: float,
    gait_rad: float,
    crouch: float = 0.0,
) -> tuple[Sprite, np.ndarray, np.ndarray]:
    """The sprite, the full-body box and the centre of the head. A `crouch` of 1 is a full squat."""
    limbs = _limbs(look, speed_m_s, gait_rad, crouch)
    body = np.array([(start, end) for start, end, _, _ in limbs]) * look.height_m
    axes = np.array([[*facing, 0], [-facing[1], facing[0], 0], [0, 0, 1]])
    world_m = body @ axes + (*position_m, 0)
    ends_px, px_per_m = camera.project(world_m)
    radii_px = np.array([limb[2] for limb in limbs]) * look.height_m * px_per_m.mean()
    reach_px = radii_px[:, None, None]
    box = np.r_[(ends_px - reach_px).min(axis=(0, 1)), (ends_px + reach_px).max(axis=(0, 1))]

    corner = np.floor(box[:2]).astype(int) - 1
    width, height = np.ceil(box[2:]).astype(int) + 1 - corner
    canvas = np.zeros((height * _SUPERSAMPLING, width * _SUPERSAMPLING, 4), np.uint8)
    depth_m = (world_m[..., :2] @ (position_m / np.linalg.norm(position_m)) - 0.3 * world_m[..., 2]).mean(axis=1)
    for index in np.argsort(-depth_m):
        ends = (ends_px[index] - corner) * _SUPERSAMPLING
        thickness = 2 * radii_px[index] * _SUPERSAMPLING
        # A narrower, lighter stroke makes a flat limb look round.
        for shade, share in ((0.8, 1.0), (1.0, 0.65)):
            start, end = (ends - (1 - share) * thickness / 4).round().astype(int).tolist()
            cv2.line(canvas, start, end, (*(limbs[index][3] * shade).tolist(), 255), max(1, round(thickness * share)))
    pixels = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA)
    return Sprite(pixels, (int(corner[0]), int(corner[1]))), box, ends_px[0].mean(axis=0)


_Limb = tuple[np.ndarray, np.ndarray, float, np.ndarray]


def _limbs(look: Look, speed_m_s: float, gait_rad: float, crouch: float) -> list[_Limb]:
    """Capsules `start, end, radius, colour` in body heights (forward, left, up); the head is first."""
    swing_rad = min(0.33 * speed_m_s, 0.75)
    running = float(np.clip((speed_m_s - 1.8) / 1.2, 0, 1))
    lean = 0.07 * running + 0.15 * crouch
    fold_rad, shin_rad = 1.8 * crouch, 0.75 * crouch
    hip_z = 0.52 - 0.05 * (swing_rad * np.sin(gait_rad)) ** 2 - 0.24 * (2 - np.cos(fold_rad) - np.cos(shin_rad))
    hip_back = 0.24 * (np.sin(fold_rad) - np.sin(shin_rad))

    def at(forward: float, left: float, above_hip: float) -> np.ndarray:
        return np.array([forward - hip_back, left, hip_z + above_hip * (1 - 0.1 * crouch)])

    def hanging(start: np.ndarray, length: float, angle_rad: float) -> np.ndarray:
        return start + length * np.array([np.sin(angle_rad), 0, -np.cos(angle_rad)])

    limbs = [
        (at(lean + 0.012, 0, 0.395), at(lean + 0.012, 0, 0.42), 0.048, look.skin),
        (at(lean - 0.008, 0, 0.42), at(lean - 0.002, 0, 0.432), 0.05, look.hair),
        (at(lean, 0, 0.31), at(lean, 0, 0.37), 0.026, look.skin),
    ]
    for side in (-1, 1):
        phase_rad = gait_rad + (side > 0) * np.pi
        thigh_rad = swing_rad * np.sin(phase_rad)
        bend_rad = swing_rad * (1.2 + running) * max(0.0, np.cos(phase_rad)) + 0.3 * running
        hip, shoulder = at(0, 0.048 * side, -0.01), at(lean, 0.1 * side * look.build, 0.275)
        knee = hanging(hip, 0.24, thigh_rad + fold_rad)
        ankle = hanging(knee, 0.24, thigh_rad - bend_rad - shin_rad)
        elbow = hanging(shoulder, 0.165, -0.8 * thigh_rad) + (0, 0.015 * side, 0)
        hand = hanging(elbow, 0.17, 0.2 - 0.8 * thigh_rad + 1.2 * max(running, crouch))
        limbs += [
            (hip, knee, 0.047 * look.build, look.trousers),
            (knee, ankle, 0.034 * look.build, look.trousers),
            (ankle - (0, 0, 0.01), ankle + (0.07, 0, -0.012), 0.022, look.hair),
            (at(0, 0.032 * side, 0.05), at(lean, 0.045 * side, 0.26), 0.062 * look.build, look.shirt),
            (shoulder, elbow, 0.031 * look.build, look.shirt * 0.9),
            (elbow, hand, 0.024, look.shirt * 0.9 if look.long_sleeves else look.skin),
            (hand, hand - (0, 0, 0.02), 0.022, look.skin),
        ]
    return limbs
