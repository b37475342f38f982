"""The camera is fixed, so between whole passes the network need only look where the picture has changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from crowdlab.geometry.resizing import resized, resized_part
from crowdlab.geometry.sheets import Sheet, area_of
from crowdlab.records import Frame
from crowdlab.segmentation import channels
from crowdlab.segmentation.compiled import CompiledNetwork, Context
from crowdlab.segmentation.sheet_planner import SheetPlanner

_CELL_PX = channels.STRIDE_PX
_TILE_CELLS = 4
"""Patches move by whole tiles, which keeps them in step with the strides of most of the network."""
_TILE_PX = _TILE_CELLS * _CELL_PX
_BODY_HINT_LOGIT, _HEAD_HINT_LOGIT = -2.0, -3.0
"""Faint silhouettes and heads are renewed too, or they would linger and add to the count."""
_MAX_SHARE = 0.35
"""Of the picture. Patches that cover more save too little to be worth any error."""


@dataclass
class Patching:
    """Keeps the maps of one camera up to date. Where nothing changes, they go on showing whoever stands there."""

    min_change_levels: float
    """Of a cell's mean in any colour, since the network last saw it."""
    min_changed_cells: int
    margin_cells: int
    """What the network sees around each change."""
    whole_pass_s: float
    """The longest time between two looks at everything."""

    def __post_init__(self) -> None:
        self._planner = SheetPlanner()
        self._seen: np.ndarray = np.zeros(0, np.uint8)
        self._picture: np.ndarray = np.zeros(0, np.uint8)
        self._maps: np.ndarray = np.zeros(0)
        self._context: Context = []
        self._whole_s = -np.inf

    def maps_of(self, frame: Frame, size_px: tuple[int, int], network: CompiledNetwork) -> np.ndarray:
        """Of the frame at this size. They hold until the next call."""
        cells = resized(frame, (size_px[0] // _CELL_PX, size_px[1] // _CELL_PX))
        if cells.shape == self._seen.shape and frame.time_s - self._whole_s < self.whole_pass_s:
            regions, labels, patches = self._changed(cells)
            if not len(patches):
                return self._maps
            if area_of(patches) * _TILE_CELLS**2 <= _MAX_SHARE * regions.size:
                sheet = self._planner.plan(patches)
                for here, _ in sheet.spans(_TILE_PX):
                    self._picture[here] = resized_part(frame, size_px, *here)
                maps = network.maps_of_sheet(_rgb(sheet.cut_from(self._picture, _TILE_PX)), self._context)
                self._patch(maps, sheet, cells, regions, labels)
                return self._maps
        self._picture, self._seen, self._whole_s = resized(frame, size_px), cells, frame.time_s
        self._maps, self._context = network.maps_and_context(_rgb(self._picture))
        return self._maps

    def _changed(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A map of regions, the labels of those that have changed, and the box of tiles that shows each."""
        changed = (
            cv2.inRange(cv2.absdiff(cells, self._seen), np.zeros(3), np.full(3, float(self.min_change_levels))) == 0
        )
        # Someone who only lifts an arm must still be seen whole.
        bodies, heads = self._maps[channels.MASK] > _BODY_HINT_LOGIT, self._maps[channels.HEAT] > _HEAD_HINT_LOGIT
        wanted = cv2.dilate((changed | bodies | heads).view(np.uint8), np.ones((3, 3), np.uint8))
        count, regions, boxes, _ = cv2.connectedComponentsWithStats(wanted)
        labels = np.flatnonzero(np.bincount(regions[changed], minlength=count) >= max(1, self.min_changed_cells))
        corners, sizes = boxes[labels, :2], boxes[labels, 2:4]
        starts = (corners - self.margin_cells).clip(0) // _TILE_CELLS
        ends = -(-np.minimum(corners + sizes + self.margin_cells, regions.shape[::-1]) // _TILE_CELLS)
        return regions, labels, np.hstack([starts, ends])

    def _patch(
        self, maps: np.ndarray, sheet: Sheet, cells: np.ndarray, regions: np.ndarray, labels: np.ndarray
    ) -> None:
        for label, (here, there) in zip(labels.tolist(), sheet.spans(_TILE_CELLS), strict=True):
            is_own = regions[here] == label
            np.copyto(self._maps[:, *here], maps[:, *there], where=is_own)
            cv2.copyTo(cells[here], is_own.view(np.uint8), self._seen[here])


def _rgb(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
