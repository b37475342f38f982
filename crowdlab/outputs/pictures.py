"""Every picture that a run writes or keeps: the annotated video, masks, and stills for the report."""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.outputs.blurring import Blurring
from crowdlab.outputs.contact_sheet import contact_sheet
from crowdlab.outputs.overlay import Overlay
from crowdlab.outputs.video_writer import VideoWriter
from crowdlab.records import FrameResult

MAX_THUMBNAILS_PER_KIND = 60
_THUMBNAIL_SIDE_PX, _BACKDROP_SIDE_PX = 320, 800
_MAX_STILLS = 16


class Pictures:
    def __init__(self, folder: Path, fps: float, *, render: bool, masks: bool, blurring: Blurring | None) -> None:
        self._folder, self._fps, self._render, self._masks = folder, fps, render, masks
        self._blurring = blurring
        self._overlay = Overlay()
        self._video: VideoWriter | None = None
        self._stages_video: VideoWriter | None = None
        self._stills: list[np.ndarray] = []
        self._frames, self._frames_per_still = 0, 1
        self.size_px: tuple[int, ...] | None = None
        self.thumbnails: dict[tuple, np.ndarray] = {}
        """By the identity of each event, the frame in which it was first reported."""
        self._thumbnails_of: Counter[str] = Counter()

    def add(self, result: FrameResult) -> None:
        if (image := result.frame.image) is None:
            return
        self.size_px = self.size_px or image.shape[1::-1]
        if self._masks and (mask := result.mask) is not None:
            (self._folder / "masks").mkdir(exist_ok=True)
            cv2.imencode(".png", mask * np.uint8(255))[1].tofile(self._folder / f"masks/{result.frame.number:06d}.png")
        if result.drawings:
            sheet = contact_sheet(result.drawings)
            self._stages_video = self._stages_video or VideoWriter(self._folder / "stages.mp4", self._fps, sheet.shape)
            self._stages_video.add(sheet, result.frame.time_s)
        if self._blurring:
            image = self._blurring.apply(image, result)
        self._keep_still(image)

        time_s = result.frame.time_s
        new = [e for e in result.events if not e.is_routine and e.identity not in self.thumbnails]
        new = [event for event in new if self._thumbnails_of[event.kind] < MAX_THUMBNAILS_PER_KIND]
        if self._render or new:
            image = self._overlay.draw(image, result)
        for event in new:
            self.thumbnails[event.identity] = self._shrunk(image, _THUMBNAIL_SIDE_PX)
            self._thumbnails_of[event.kind] += 1
        if self._render:
            self._video = self._video or VideoWriter(self._folder / "annotated.mp4", self._fps, image.shape)
            self._video.add(image, time_s)

    def close(self) -> None:
        for video in filter(None, (self._video, self._stages_video)):
            video.close()

    @property
    def has_video(self) -> bool:
        return self._video is not None

    def backdrop(self) -> np.ndarray | None:
        """The scene without its passers-by: the median of stills spread over the clip."""
        ranked: list[np.ndarray] = []
        for still in self._stills:  # sorting whole pictures by insertion is many times quicker than NumPy's median
            for rank, other in enumerate(ranked):
                ranked[rank], still = np.minimum(other, still), np.maximum(other, still)
            ranked.append(still)
        return ranked[len(ranked) // 2] if ranked else None

    def _keep_still(self, image: np.ndarray) -> None:
        if self._frames % self._frames_per_still == 0:
            self._stills.append(self._shrunk(image, _BACKDROP_SIDE_PX))
        if len(self._stills) > _MAX_STILLS:
            self._stills, self._frames_per_still = self._stills[::2], 2 * self._frames_per_still
        self._frames += 1

    def _shrunk(self, image: np.ndarray, side_px: int) -> np.ndarray:
        width, height = self.size_px or image.shape[1::-1]
        scale = min(1, side_px / max(width, height))
        return resize(image, (max(1, round(width * scale)), max(1, round(height * scale))))
