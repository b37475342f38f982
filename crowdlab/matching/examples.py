"""A folder of example pictures, and what every matcher says of a frame."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.geometry.resizing import resize
from crowdlab.storage.finding import find_all
from crowdlab.storage.pictures import PICTURE_SUFFIXES, read_picture

MAX_EXAMPLES = 1000


@dataclass(frozen=True)
class Likeness:
    """For each example (row) and quadrant (column), in reading order."""

    similarities: np.ndarray
    places_px: np.ndarray


def example_paths(folder: str | None) -> dict[str, Path]:
    """By their names under the folder."""
    if not folder:
        raise InputError("Give a folder with pictures of the unusual thing, as in examples=carts/.")
    if not Path(folder).is_dir():
        raise InputError(f"examples={folder} is not a folder.")
    paths = [path for path in find_all(Path(folder), "*") if path.suffix.lower() in PICTURE_SUFFIXES and path.is_file()]
    if not 0 < len(paths) <= MAX_EXAMPLES:
        raise InputError(f"examples={folder} must hold 1 to {MAX_EXAMPLES} pictures, and has {len(paths)}.")
    return {path.relative_to(folder).as_posix(): path for path in paths}


def read_example(path: Path) -> np.ndarray:
    if (image := read_picture(path)) is None:
        raise InputError(f"The example {path} cannot be decoded.")
    return image


def at_area(image: np.ndarray, area_px: float, multiple_px: int = 1) -> np.ndarray:
    scale = np.sqrt(area_px / (image.shape[0] * image.shape[1])) / multiple_px
    height, width = (max(1, round(side * scale)) * multiple_px for side in image.shape[:2])
    return (
        cv2.resize(image, (width, height), interpolation=cv2.INTER_CUBIC)
        if width > image.shape[1]
        else resize(image, (width, height))
    )


def by_quadrant(similarities: np.ndarray, places_px: np.ndarray, shape: tuple[int, ...]) -> Likeness:
    """The best of each quadrant, given each example's similarity `(examples, places)` to each place."""
    quadrants = quadrant_of(places_px, shape)
    masked = np.where(quadrants == np.arange(4)[:, None], similarities[:, None], -1)
    return Likeness(masked.max(axis=2), places_px[masked.argmax(axis=2)])


def quadrant_of(places_px: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return (places_px >= np.divide(shape[1::-1], 2)) @ np.array([1, 2])
