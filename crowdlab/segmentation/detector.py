"""Finds people with the network."""

from pathlib import Path

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.geometry.resizing import resize
from crowdlab.records import Frame, Sighting
from crowdlab.segmentation.backends import load_backend
from crowdlab.segmentation.channels import SIDE_MULTIPLE_PX
from crowdlab.segmentation.decoding import decode, decode_classes
from crowdlab.segmentation.working_scale import WorkingScale
from crowdlab.storage.model_files import read_header

PERSON_CLASS = "person"


class NetworkDetector:
    def __init__(
        self, weights: str | Path, device: str, working_scale: WorkingScale, min_score: float, may_cache: bool = True
    ) -> None:
        self.classes: list[str] = read_header(Path(weights), "network")[0].get("classes", [])
        """Empty for a network that finds only people."""
        if self.classes and (PERSON_CLASS not in self.classes or len(set(self.classes)) < 2):
            raise InputError(f"{weights} needs a class named '{PERSON_CLASS}' and at least one other.")
        self._backend = load_backend(Path(weights), device, may_cache)
        self._working_scale = working_scale
        self._min_score = min_score

    def detect(self, frame: Frame) -> Sighting:
        if (image := frame.image) is None:
            raise ValueError("The network needs frames with pictures.")
        scale = self._working_scale.choose(image.shape, lambda trial: self.look(image, trial))
        return self.look(image, scale)

    def look(self, image: np.ndarray, scale: float) -> Sighting:
        """One pass."""
        maps = self._backend(cv2.cvtColor(resize(image, working_size_px(image.shape, scale)), cv2.COLOR_BGR2RGB))
        if self.classes:
            return decode_classes(maps, image.shape, np.array(self.classes) == PERSON_CLASS)
        return decode(maps, image.shape, self._min_score)


def working_size_px(shape: tuple[int, ...], scale: float) -> tuple[int, int]:
    """Width and height. A picture is stretched a little rather than padded, so that the maps span it exactly."""
    height, width = (max(2, round(side * scale / SIDE_MULTIPLE_PX)) * SIDE_MULTIPLE_PX for side in shape[:2])
    return width, height
