"""Trivial methods, with no network and nothing learned. A method that cannot beat them has shown nothing."""

from collections.abc import Iterable

import cv2
import numpy as np

from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.geometry.linking import Labeller
from crowdlab.motion.flow import DenseFlow, grey_for_flow
from crowdlab.records import Frame, People
from crowdlab.storage.mot_rows import PeopleByFrame

MAJORITY, FLOW = "majority class", "smoothed mean optical flow"
"""Their names in `metrics.json`, by which tables find them."""
_AREA_PX = 320 * 240
_SMOOTHING_S = 0.3
_MIN_BLOB_PX = 50


def mean_flow(frames: Iterable[Frame]) -> np.ndarray:
    """For each frame, the mean length of the optical flow in pixels per second, smoothed over the past."""
    flow, levels, earlier, earlier_s = DenseFlow(), [0.0], None, 0.0
    for frame in frames:
        grey = grey_for_flow(np.asarray(frame.image), _AREA_PX)
        if earlier is not None:
            gap_s = frame.time_s - earlier_s
            speed = cv2.magnitude(*cv2.split(flow.moves_px(earlier=earlier, later=grey))).mean() / gap_s
            levels.append(levels[-1] - np.expm1(-gap_s / _SMOOTHING_S) * (speed - levels[-1]))
        earlier, earlier_s = grey, frame.time_s
    return np.array(levels)


def foreground_tracks(frames: Iterable[Frame]) -> PeopleByFrame:
    """Each blob that differs from the background is a person, linked to the nearest one in the frame before."""
    background, labeller, tracks = cv2.createBackgroundSubtractorMOG2(), Labeller(), {}
    for frame in frames:
        grey = grey_for_flow(np.asarray(frame.image), _AREA_PX)
        foreground = cv2.medianBlur((background.apply(grey) == 255).view(np.uint8), 3)
        blobs = cv2.connectedComponentsWithStats(cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, np.ones((5, 3))))[2][1:]
        boxes = from_corner_and_size(blobs[blobs[:, 4] > _MIN_BLOB_PX, :4]) * len(np.asarray(frame.image)) / len(grey)
        tracks[frame.number] = labeller.label(People(boxes, np.ones(len(boxes))))
    return tracks
