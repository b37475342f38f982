"""Builds crowds, with known full-body boxes and occlusion, by pasting people and obstacles into a crop."""

import cv2
import numpy as np

from crowdlab.geometry.overlay import lay_over
from crowdlab.training.network.pictures import Cutout, Picture, Pixel

_MAX_HIDDEN_SHARE = 0.8


def paste_crowd(
    picture: Picture, cutouts: list[Cutout], texture: np.ndarray, height_px: float, rng: np.random.Generator
) -> None:
    """Obstacles are cut from `texture`, so that a pasted edge alone does not mean a person."""
    side_px = len(picture.image)
    groups = rng.uniform((0, 0.4 * height_px), (side_px, side_px + 0.4 * height_px), (rng.integers(1, 6), 2))
    count = rng.integers(1, int(np.clip(2 + 900 / height_px, 3, 16)))
    feet = groups[rng.integers(len(groups), size=count)] + rng.normal(0, (0.3, 0.18), (count, 2)) * height_px
    ambient = np.array(cv2.mean(picture.image)[:3])
    shadow = rng.uniform((0.2, 0, 0.4), (1.0, 180, 1.0))
    layer_of_pixel = np.zeros(picture.pixels.shape, np.uint8)
    layer_of_person = [0] * len(picture.heads)

    for layer, foot in enumerate(feet[np.argsort(feet[:, 1])], 1):
        size_px = height_px * rng.uniform(0.88, 1.12) * (0.8 + 0.4 * foot[1] / side_px)
        is_person = rng.random() < 0.8
        if is_person:
            sprite, head = _dressed(cutouts[rng.integers(len(cutouts))], size_px, ambient, rng)
            _cast_shadow(picture.image, foot, size_px, shadow)
        else:
            sprite = _obstacle(texture, size_px, rng)
        corner = np.round(foot - (sprite.shape[1] / 2, sprite.shape[0])).astype(int)
        window, covered = lay_over(picture.image, sprite, (corner[0], corner[1]))
        picture.pixels[window][covered] = Pixel.PERSON if is_person else Pixel.BACKGROUND
        layer_of_pixel[window][covered] = layer
        if is_person:
            picture.add_person(corner + head, np.r_[corner, corner + sprite.shape[1::-1]])
            layer_of_person.append(layer)

    hidden = [
        _hidden_share(layer_of_pixel, head, box, layer)
        for head, box, layer in zip(picture.heads, picture.boxes, layer_of_person, strict=True)
    ]
    picture.keep_people(np.array(hidden) < _MAX_HIDDEN_SHARE)


def _dressed(
    cutout: Cutout, height_px: float, ambient: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The cutout resized, recoloured and lit like its surroundings, and where its head is."""
    source = cutout.premultiplied
    size = np.array(source.shape[1::-1])
    new_size = (size * height_px / size[1] * (rng.uniform(0.8, 1.15), 1)).round().clip(2).astype(int)
    sprite = cv2.resize(source, new_size.tolist(), interpolation=cv2.INTER_AREA).astype(np.float32)
    head = cutout.head * new_size / size
    if rng.random() < 0.5:
        sprite, head = sprite[:, ::-1], np.array([new_size[0] - head[0], head[1]])
    for first, last in ((0.16, 0.54), (0.54, 1.0)):
        if rng.random() < 0.5:
            clothes = sprite[round(first * new_size[1]) : round(last * new_size[1]), :, :3]
            clothes[:] = clothes[..., rng.permutation(3)] * rng.uniform(0.25, 1.15)
    haze = rng.uniform(0, 0.3)
    light = (ambient.clip(20) / 120) ** 0.5 * rng.uniform(0.6, 1.15)
    sprite[..., :3] = sprite[..., :3] * light * (1 - haze) + haze * ambient * sprite[..., 3:] / 255
    return sprite, head


def _cast_shadow(image: np.ndarray, foot: np.ndarray, height_px: float, shadow: np.ndarray) -> None:
    length, angle_deg, brightness = shadow
    along = np.array([np.cos(np.radians(angle_deg)), 0.5 * np.sin(np.radians(angle_deg))]) * length * height_px
    shade = np.full_like(image, 255)
    start, end = np.array([foot - (0, 0.03 * height_px), foot + 0.8 * along]).astype(int).tolist()
    cv2.line(shade, start, end, (255 * brightness,) * 3, max(1, round(0.12 * height_px)))
    cv2.multiply(image, cv2.blur(shade, (3, 3)), image, scale=1 / 255)


def _obstacle(texture: np.ndarray, height_px: float, rng: np.random.Generator) -> np.ndarray:
    """A pole, a counter or a lump."""
    shapes = [((0.04, 1.0), (0.2, 2.0)), ((0.4, 0.3), (1.6, 0.7)), ((0.25, 0.4), (0.6, 1.1))]
    kind = rng.integers(len(shapes))
    width, height = (rng.uniform(*shapes[kind]) * height_px).clip(2).astype(int).tolist()
    top, left = rng.integers(np.array(texture.shape[:2]) // 2)
    patch = cv2.resize(texture[top : top + 2 * height, left : left + 2 * width], (width, height))
    alpha = np.full((height, width), kind != 2, np.uint8)
    cv2.fillConvexPoly(alpha, cv2.convexHull(rng.integers((width, height), size=(10, 2), dtype=np.int32)), 1)
    return cv2.cvtColor(patch, cv2.COLOR_BGR2BGRA) * alpha[..., None]


def _hidden_share(layer_of_pixel: np.ndarray, head: np.ndarray, box: np.ndarray, layer: int) -> float:
    """How much of the head and chest lies under later layers."""
    reach = 0.25 * (box[2] - box[0])
    x1, y1, x2, y2 = np.clip([head[0] - reach, box[1], head[0] + reach + 1, 0.7 * box[1] + 0.3 * box[3]], 0, None)
    above = layer_of_pixel[int(y1) : int(y2), int(x1) : int(x2)] > layer
    return float(above.mean()) if above.size else 0.0
