"""What the paper's descriptors read: the unverified silhouettes of every frame, and their optical flow."""

from collections import deque
from dataclasses import dataclass
from statistics import median
from typing import ClassVar

import cv2
import numpy as np

from crowdlab.errors import InputError
from crowdlab.geometry.linking import Labeller
from crowdlab.geometry.resizing import resize
from crowdlab.geometry.silhouettes import Silhouette, as_people, silhouettes_in
from crowdlab.motion.flow import DenseFlow, flow_size_px
from crowdlab.motion.views import View, remembering
from crowdlab.records import Frame, People, Sighting

_HEIGHT_MEMORY_FRAMES = 600


@dataclass(frozen=True)
class SilhouetteView(View):
    """In these further parts, pixels are those of `image`, which is a shrunk copy of a large frame."""

    gap_s: float
    """Since the previous view; infinite for the first."""
    image: np.ndarray
    grey: np.ndarray
    mask: np.ndarray
    silhouettes: list[Silhouette]
    labels: list[int]
    """One per silhouette, kept from frame to frame."""
    moves_px: np.ndarray
    """How far each pixel has come since the previous view."""
    height_px: float
    """Of a typical silhouette: the unit of length."""

    @property
    def speed_per_px(self) -> float:
        """Turns a move since the previous view into body heights per second."""
        return 1 / (self.height_px * self.gap_s)


@dataclass
class SilhouetteObserver:
    max_area_px: int

    reads_tracks: ClassVar = False
    reads_masks: ClassVar = True

    def __post_init__(self) -> None:
        self._flow, self._labeller = DenseFlow(), Labeller()
        self._heights_px: deque[float] = deque(maxlen=_HEIGHT_MEMORY_FRAMES)
        self._previous: SilhouetteView | None = None

    def observe(self, frame: Frame, sighting: Sighting, people: People) -> SilhouetteView:
        if frame.image is None or sighting.mask_logits is None:
            raise InputError("The paper's descriptors read the network's silhouettes; add descriptors=default.")
        previous = self._previous
        size_px = previous.grey.shape[::-1] if previous else flow_size_px(frame.image.shape, self.max_area_px)
        image = resize(frame.image, size_px)
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        silhouettes = silhouettes_in(sighting, grey.shape)
        if silhouettes:
            self._heights_px.append(median(silhouette.height_px for silhouette in silhouettes))
        moves_px = self._flow.moves_px(earlier=previous.grey if previous else grey, later=grey)
        self._previous = SilhouetteView(
            frame.time_s - previous.time_s if previous else np.inf,
            image,
            grey,
            sighting.mask_at(size_px),
            silhouettes,
            self._labeller.label(as_people(silhouettes)).ids.tolist(),
            moves_px,
            median(self._heights_px or [grey.shape[0] / 4]),
            frame=frame,
            recent=remembering(previous.recent if previous else (), frame.time_s, people),
            find_moves_px=moves_px.view,
        )
        return self._previous
