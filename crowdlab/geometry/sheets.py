"""Patches of a picture side by side on one sheet, so that one call does for all of them and skips the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

Span = tuple[slice, slice]
"""Rows and columns."""


@dataclass(frozen=True)
class Sheet:
    """Its unit is the tile, so that it serves a picture and its coarser maps alike."""

    patches: np.ndarray
    """Rows of `x1, y1, x2, y2` in the picture."""
    corners: list[tuple[int, int]]
    """Where each starts on the sheet."""
    width: int
    height: int

    @classmethod
    def packed(cls, patches: np.ndarray, width: int) -> "Sheet":
        """The tallest go first, each as far up as it can."""
        sizes = patches[:, 2:] - patches[:, :2]
        skyline, corners = [0] * width, [(0, 0)] * len(sizes)
        for index in np.lexsort(sizes.T)[::-1].tolist():
            across, down = sizes[index].tolist()
            top, left = min((max(skyline[left : left + across]), left) for left in range(width - across + 1))
            skyline[left : left + across] = [top + down] * across
            corners[index] = left, top
        return cls(patches, corners, width, max(skyline))

    def spans(self, tile_px: int) -> Iterator[tuple[Span, Span]]:
        """Of each patch, in the picture and on the sheet."""
        for (x1, y1, x2, y2), (left, top) in zip(self.patches.tolist(), self.corners, strict=True):
            yield _span(x1, y1, x2, y2, tile_px), _span(left, top, left + x2 - x1, top + y2 - y1, tile_px)

    def cut_from(self, picture: np.ndarray, tile_px: int) -> np.ndarray:
        """The gaps show the picture too, which is a more natural neighbour for a patch than any flat colour."""
        height_px, width_px = self.height * tile_px, self.width * tile_px
        filler = picture[:height_px, :width_px]
        sheet = cv2.copyMakeBorder(
            filler, 0, height_px - len(filler), 0, width_px - filler.shape[1], cv2.BORDER_REFLECT
        )
        for here, there in self.spans(tile_px):
            sheet[there] = picture[here]
        return sheet


def area_of(patches: np.ndarray) -> int:
    return int((patches[:, 2] - patches[:, 0]) @ (patches[:, 3] - patches[:, 1]))


def _span(x1: int, y1: int, x2: int, y2: int, tile_px: int) -> Span:
    return slice(y1 * tile_px, y2 * tile_px), slice(x1 * tile_px, x2 * tile_px)
