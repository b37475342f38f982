"""The parts of a simulated scene that never move: paving, a back wall and pillars."""

import cv2
import numpy as np

from crowdlab.simulation.camera import Camera
from crowdlab.simulation.figure import Sprite


def draw_backdrop(camera: Camera, rng: np.random.Generator) -> np.ndarray:
    width, height = camera.width_px, camera.height_px
    pixels = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1)
    tiles = camera.ground_point(pixels) / rng.uniform(0.9, 2.0)
    index = np.floor(tiles).astype(int) % 32
    light = rng.normal(1, 0.035, (32, 32))[index[..., 0], index[..., 1]]
    light *= np.where((tiles % 1).min(axis=-1) < 0.04, 0.86, 1.0)
    for cells, strength in ((5, 0.04), (160, 0.015)):
        light += cv2.resize(rng.normal(0, strength, (cells, cells)), (width, height), interpolation=cv2.INTER_CUBIC)
    image = (light[..., None] * (rng.uniform(125, 185) + rng.uniform(-12, 12, 3))).clip(0, 255).astype(np.uint8)

    wall_px = round(camera.far_row_px)
    image[:wall_px] = rng.uniform(90, 170) + rng.uniform(-20, 20, 3)
    bays = int(rng.integers(5, 10))
    for bay in range(bays):
        left, right = round((bay + 0.15) * width / bays), round((bay + 0.85) * width / bays)
        image[round(0.25 * wall_px) : round(0.85 * wall_px), left:right] = rng.uniform(60, 100) + np.array([30, 15, 0])
    return cv2.GaussianBlur(image, (0, 0), 0.7)


def draw_pillar(camera: Camera, position_m: np.ndarray, rng: np.random.Generator) -> Sprite:
    (foot, top), px_per_m = camera.project(np.array([[*position_m, 0.0], [*position_m, 3.2]]))
    width = max(2, round(rng.uniform(0.15, 0.4) * px_per_m[0]))
    pixels = np.full((max(2, round(foot[1] - top[1])), width, 4), 255, np.uint8)
    pixels[..., :3] = np.linspace(1.0, 0.6, width)[:, None] * (rng.uniform(90, 200) + rng.uniform(-15, 15, 3))
    return Sprite(pixels, (round(foot[0] - width / 2), round(top[1])))
