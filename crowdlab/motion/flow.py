"""Dense optical flow."""

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize, scaled_size_px

MIN_SIDE_PX = 32


class DenseFlow:
    """DIS (Kroeger et al. 2016), on grey pictures of at least `MIN_SIDE_PX` a side."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._flow.setPatchStride(3)
        self._flow.setVariationalRefinementIterations(0)

    def moves_px(self, *, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """How far each pixel of the later picture has come, `(rows, columns, 2)`."""
        return -self._flow.calc(later, earlier, None)  # type: ignore[call-overload]

    def steady_moves_px(self, *, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """Less the whole picture's shift, which is the camera shaking."""
        moves_px = self.moves_px(earlier=earlier, later=later)
        return cv2.subtract(moves_px, tuple(np.median(moves_px[::8, ::8], axis=(0, 1)).tolist()))  # type: ignore[call-overload]


def flow_size_px(shape: tuple[int, ...], max_area_px: int, scale: float = 1.0) -> tuple[int, int]:
    """The `(width, height)` at which to compute flow."""
    return scaled_size_px(shape, min(scale, np.sqrt(max_area_px / (shape[0] * shape[1]))), MIN_SIDE_PX)


def grey_for_flow(image: np.ndarray, max_area_px: int) -> np.ndarray:
    return cv2.cvtColor(resize(image, flow_size_px(image.shape, max_area_px)), cv2.COLOR_BGR2GRAY)


def carried_along(planes: list[np.ndarray], moves_px: np.ndarray) -> list[np.ndarray]:
    """Maps of the earlier picture, moved to where their pixels are in the later one."""
    origins = np.indices(moves_px.shape[1::-1], np.float32).T - moves_px
    return [cv2.remap(plane, origins, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for plane in planes]  # type: ignore[call-overload]
