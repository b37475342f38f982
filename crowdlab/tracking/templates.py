"""Dynamic template matching by normalised cross-correlation (the paper's section 3.4.4)."""

import cv2
import numpy as np

_TEMPLATE_HEIGHT_PX = 24
_MIN_SIDE_PX = 4
_MIN_CONTRAST = 1.0


def match_template(
    *, earlier: np.ndarray, later: np.ndarray, box: np.ndarray, reach: float
) -> tuple[np.ndarray, float]:
    """Cuts `box` from one grey picture and seeks it in another, up to `reach` box heights away.

    Returns the box at the best place, and the correlation coefficient there. A blank template stays put, with 0.
    """
    centre, size = (box[:2] + box[2:]) / 2, box[2:] - box[:2]
    scale = _TEMPLATE_HEIGHT_PX / size.max()
    sides, margin = np.maximum(np.round(size * scale), _MIN_SIDE_PX).astype(int), round(reach * size[1] * scale) + 1
    template = _patch(earlier, centre, sides, scale)
    if template.std() < _MIN_CONTRAST:
        return box, 0.0
    correlation = cv2.matchTemplate(_patch(later, centre, sides + 2 * margin, scale), template, cv2.TM_CCOEFF_NORMED)
    _, best, _, place = cv2.minMaxLoc(correlation)
    return box + np.tile(np.subtract(place, margin) / scale, 2), best


def _patch(grey: np.ndarray, centre: np.ndarray, sides: np.ndarray, scale: float) -> np.ndarray:
    affine = np.column_stack([scale * np.eye(2), (sides - 1) / 2 - scale * (centre - 0.5)])
    return cv2.warpAffine(grey, affine, sides.tolist(), borderMode=cv2.BORDER_REPLICATE)
