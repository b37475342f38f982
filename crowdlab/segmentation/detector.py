"""Finds people with the network."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from crowdlab.devices import device_for
from crowdlab.errors import InputError
from crowdlab.geometry.resizing import resize
from crowdlab.records import Frame, Sighting
from crowdlab.segmentation.backends import Backend, load_backend
from crowdlab.segmentation.channels import SIDE_MULTIPLE_PX
from crowdlab.segmentation.compiled import CompiledNetwork
from crowdlab.segmentation.decoding import decode, decode_classes
from crowdlab.segmentation.hosting import NetworkHost
from crowdlab.segmentation.patching import Patching
from crowdlab.segmentation.peaks import Peaks
from crowdlab.segmentation.remembering import Remembering, network_key
from crowdlab.segmentation.working_scale import WorkingScale
from crowdlab.storage.model_files import read_header

PERSON_CLASS = "person"


class NetworkDetector:
    def __init__(
        self,
        weights: str | Path,
        device: str,
        working_scale: WorkingScale,
        min_score: float,
        patching: Patching | None = None,
        is_exact: bool = True,
        may_cache: bool = True,
        host: NetworkHost | None = None,
        keeps_results: bool = False,
    ) -> None:
        """An exact detector does without `patching`, and so does one on a GPU, which has no need of it."""
        self.classes: list[str] = read_header(Path(weights), "network")[0].get("classes", [])
        """Empty for a network that finds only people."""
        if self.classes and (PERSON_CLASS not in self.classes or len(set(self.classes)) < 2):
            raise InputError(f"{weights} needs a class named '{PERSON_CLASS}' and at least one other.")
        self._backend = load_backend(
            Path(weights), device, min_score, is_exact=is_exact, may_cache=may_cache, host=host
        )
        self._network: Backend = self._outputs
        if keeps_results and is_exact:
            self._network = Remembering(self._outputs, network_key(Path(weights), device_for(device), min_score))
        self._patching = None
        if patching and isinstance(self._backend, CompiledNetwork) and not (is_exact or self.classes):
            self._backend.expect_sheets()
            self._patching = partial(patching.maps_of, network=self._backend)
        self._working_scale, self._is_exact = working_scale, is_exact
        self._min_score = min_score

    def detect(self, frame: Frame) -> Sighting:
        if (image := frame.image) is None:
            raise ValueError("The network needs frames with pictures.")
        look = partial(self.look, image, pixel_aspect=frame.pixel_aspect)
        shown_shape = len(image), round(image.shape[1] * frame.pixel_aspect)
        scale = self._working_scale.choose(shown_shape, look, sparingly=not self._is_exact)
        if self._patching:
            maps = self._patching(frame, working_size_px(shown_shape, scale))
            return decode(Peaks.of(maps, self._min_score), image.shape)
        return look(scale)

    def look(self, image: np.ndarray, scale: float, pixel_aspect: float = 1.0) -> Sighting:
        """One pass."""
        size_px = working_size_px((len(image), round(image.shape[1] * pixel_aspect)), scale)
        outputs = self._network(cv2.cvtColor(resize(image, size_px), cv2.COLOR_BGR2RGB))
        if isinstance(outputs, Peaks):
            return decode(outputs, image.shape)
        return decode_classes(outputs, image.shape, np.array(self.classes) == PERSON_CLASS)

    def _outputs(self, picture: np.ndarray) -> np.ndarray | Peaks:
        """Whole maps only from a network with classes."""
        maps = self._backend(picture)
        return maps if isinstance(maps, Peaks) or self.classes else Peaks.of(maps, self._min_score)


def working_size_px(shape: tuple[int, ...], scale: float) -> tuple[int, int]:
    """Width and height. A picture is stretched a little rather than padded, so that the maps span it exactly."""
    height, width = (max(2, round(side * scale / SIDE_MULTIPLE_PX)) * SIDE_MULTIPLE_PX for side in shape[:2])
    return width, height
