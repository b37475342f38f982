"""Every picture that a run writes or keeps: the annotated video, masks, and stills for the report."""

from collections import Counter
from pathlib import Path

import numpy as np

from crowdlab.geometry.resizing import resize, scaled_size_px
from crowdlab.outputs.blurring import Blurring
from crowdlab.outputs.contact_sheet import contact_sheet
from crowdlab.outputs.figures import jpeg
from crowdlab.outputs.overlay import Overlay
from crowdlab.outputs.video_writer import VideoWriter
from crowdlab.records import FrameResult
from crowdlab.storage.pictures import write_picture

MAX_THUMBNAILS_PER_KIND = 60
_THUMBNAIL_SIDE_PX, _BACKDROP_SIDE_PX = 320, 800
_MAX_STILLS = 16


class Pictures:
    def __init__(
        self, folder: Path, fps: float, start_s: float, *, render: bool, masks: bool, blurring: Blurring | None
    ) -> None:
        self._folder, self._fps, self._start_s, self._render, self._masks = folder, fps, start_s, render, masks
        self._blurring = blurring
        self._overlay = Overlay()
        self._videos: dict[str, VideoWriter] = {}
        self._stills: list[np.ndarray] = []
        self._frames, self._frames_per_still = 0, 1
        self.size_px: tuple[int, ...] | None = None
        self.thumbnails: dict[tuple, bytes] = {}
        """By the identity of each event, the frame in which it was first reported, as JPEG."""
        self._thumbnails_of: Counter[str] = Counter()

    def add(self, result: FrameResult) -> None:
        if (image := result.frame.image) is None:
            return
        self.size_px = self.size_px or image.shape[1::-1]
        time_s = result.frame.time_s - self._start_s
        if self._masks and (mask := result.mask) is not None:
            write_picture(self._folder / f"masks/{result.frame.number:06d}.png", mask * np.uint8(255))
        if result.drawings and (video := self._video_lacking(time_s, "stages.mp4")):
            video.add(contact_sheet(result.drawings), time_s)
        if self._blurring:
            image = self._blurring.apply(image, result)
        self._keep_still(image)

        video = self._video_lacking(time_s, "annotated.mp4", result.frame.pixel_aspect) if self._render else None
        new = [e for e in result.events if not e.is_routine and e.identity not in self.thumbnails]
        new = [event for event in new if self._thumbnails_of[event.kind] < MAX_THUMBNAILS_PER_KIND]
        if video or new:
            image = self._overlay.draw(image, result)
        for event in new:
            self.thumbnails[event.identity] = jpeg(self._shrunk(image, _THUMBNAIL_SIDE_PX))
            self._thumbnails_of[event.kind] += 1
        if video:
            video.add(image, time_s)

    def close(self) -> None:
        for video in self._videos.values():
            video.close()

    def finish(self) -> None:
        for video in self._videos.values():
            video.finish()

    @property
    def has_video(self) -> bool:
        return "annotated.mp4" in self._videos

    def backdrop(self) -> np.ndarray | None:
        """The scene without its passers-by: the median of stills spread over the clip."""
        ranked: list[np.ndarray] = []
        for still in self._stills:  # sorting whole pictures by insertion is many times quicker than NumPy's median
            for rank, other in enumerate(ranked):
                ranked[rank], still = np.minimum(other, still), np.maximum(other, still)
            ranked.append(still)
        return ranked[len(ranked) // 2] if ranked else None

    def _video_lacking(self, time_s: float, name: str, pixel_aspect: float = 1.0) -> VideoWriter | None:
        if name not in self._videos:
            self._videos[name] = VideoWriter(self._folder / name, self._fps, pixel_aspect)
        return self._videos[name] if self._videos[name].lacks(time_s) else None

    def _keep_still(self, image: np.ndarray) -> None:
        if self._frames % self._frames_per_still == 0:
            self._stills.append(self._shrunk(image, _BACKDROP_SIDE_PX))
        if len(self._stills) > _MAX_STILLS:
            self._stills, self._frames_per_still = self._stills[::2], 2 * self._frames_per_still
        self._frames += 1

    def _shrunk(self, image: np.ndarray, side_px: int) -> np.ndarray:
        width, height = self.size_px or image.shape[1::-1]
        return resize(image, scaled_size_px((height, width), min(1, side_px / max(width, height))))
