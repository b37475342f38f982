"""Optical flow only around people, who seldom fill much of a picture."""

import cv2
import numpy as np

from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.geometry.sheets import Sheet, area_of
from crowdlab.motion.flow import DenseFlow

_TILE_PX = 8
_MIN_WIDTH_TILES, _MIN_HEIGHT_TILES = 24, 8
"""A smaller sheet would have too few pyramid levels to follow a runner."""
_MAX_SHARE = 0.5
_EDGE_LEVELS, _SHAKING_SHARE = 12, 0.05


class PatchFlow:
    def __init__(self) -> None:
        self._flow = DenseFlow()

    def steady_moves_px(self, *, earlier: np.ndarray, later: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        """As `DenseFlow` gives them inside the boxes. Elsewhere they may be 0."""
        patches = _merged(boxes, later.shape)
        if not 0 < area_of(patches) * _TILE_PX**2 <= _MAX_SHARE * later.size or _shakes(earlier, later, patches):
            return self._flow.steady_moves_px(earlier=earlier, later=later)
        packed = Sheet.packed(patches, max(_MIN_WIDTH_TILES, (patches[:, 2] - patches[:, 0]).max()))
        sheet = Sheet(patches, packed.corners, packed.width, max(_MIN_HEIGHT_TILES, packed.height))
        earlier_sheet, later_sheet = (sheet.cut_from(_in_whole_tiles(grey), _TILE_PX) for grey in (earlier, later))
        found_px = self._flow.moves_px(earlier=earlier_sheet, later=later_sheet)
        moves_px = np.zeros((len(later) + _TILE_PX, later.shape[1] + _TILE_PX, 2), np.float32)
        for here, there in sheet.spans(_TILE_PX):
            moves_px[here] = found_px[there]
        return moves_px[: len(later), : later.shape[1]]


def _shakes(earlier: np.ndarray, later: np.ndarray, patches: np.ndarray) -> bool:
    """Whether the scenery changed by a fair share of what a shift of one pixel would do to it."""
    change = cv2.absdiff(earlier, later)
    for x1, y1, x2, y2 in (patches * _TILE_PX).tolist():
        change[y1:y2, x1:x2] = 0
    shifted = cv2.absdiff(later[1:, 1:], later[:-1, :-1])
    return bool(np.count_nonzero(change > _EDGE_LEVELS) > _SHAKING_SHARE * np.count_nonzero(shifted > _EDGE_LEVELS))


def _merged(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Boxes of whole tiles, one around each group that overlaps."""
    covered = np.zeros([-(-side // _TILE_PX) for side in shape], np.uint8)
    for x1, y1, x2, y2 in (boxes / _TILE_PX).round().clip(0).astype(int).tolist():
        covered[y1:y2, x1:x2] = 1
    groups = cv2.connectedComponentsWithStats(covered, connectivity=4)[2][1:]
    return from_corner_and_size(groups[:, :4])


def _in_whole_tiles(grey: np.ndarray) -> np.ndarray:
    return cv2.copyMakeBorder(grey, 0, -len(grey) % _TILE_PX, 0, -grey.shape[1] % _TILE_PX, cv2.BORDER_REPLICATE)
