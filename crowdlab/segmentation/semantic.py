"""The paper's sections 3.2 and 3.3: semantic segmentation, then the person class as silhouettes."""

from dataclasses import replace

import cv2
import numpy as np

from crowdlab.geometry.silhouettes import as_people, silhouettes_in
from crowdlab.geometry.sketch import WHITE, Sketch, colour_of
from crowdlab.records import Frame, Sighting
from crowdlab.segmentation.detector import NetworkDetector


class SilhouetteDetector(NetworkDetector):
    """Each blob of the person class is a candidate. A network's heads, if it finds any, only set the working scale."""

    _latest: Sighting

    def detect(self, frame: Frame) -> Sighting:
        sighting = super().detect(frame)
        silhouettes = silhouettes_in(sighting, np.asarray(frame.image).shape)
        self._latest = replace(sighting, people=as_people(silhouettes))
        return self._latest

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Figures 4 and 5: the classes in colour, and the silhouettes in white."""
        size_px = (sketch := Sketch(image)).image.shape[1::-1]
        is_person = self._latest.mask_at(size_px)
        classes = is_person.astype(int) if self._latest.class_logits is None else self._latest.classes_at(size_px)
        palette = np.array([colour_of(index) for index in range(classes.max() + 1)], np.uint8)
        return {
            "segmentation": cv2.addWeighted(sketch.image, 0.9, palette[classes], 0.45, 0),
            "silhouettes": is_person[..., None] * np.array(WHITE, np.uint8),
        }
