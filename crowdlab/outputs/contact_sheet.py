"""Named pictures side by side: the stages' drawings, or labelled frames."""

import math

import cv2
import numpy as np

from crowdlab.geometry.sketch import WHITE

_TITLE_PX = 24


def contact_sheet(drawings: dict[str, np.ndarray], cell_px: tuple[int, int] = (480, 360)) -> np.ndarray:
    """A grid of the pictures, in their order, each under its name."""
    columns = math.ceil(math.sqrt(len(drawings)))
    width, height = cell_px[0], cell_px[1] + _TITLE_PX
    sheet = np.zeros((math.ceil(len(drawings) / columns) * height, columns * width, 3), np.uint8)
    for index, (name, picture) in enumerate(drawings.items()):
        top, left = index // columns * height + _TITLE_PX, index % columns * width
        scale = min(np.divide(cell_px, picture.shape[1::-1]))
        size_px = [max(1, int(side * scale)) for side in picture.shape[1::-1]]
        sheet[top : top + size_px[1], left : left + size_px[0]] = cv2.resize(
            picture, size_px, interpolation=cv2.INTER_AREA
        )
        cv2.putText(sheet, name, (left + 4, top - 7), cv2.FONT_HERSHEY_SIMPLEX, 0.55, WHITE)
    return sheet
