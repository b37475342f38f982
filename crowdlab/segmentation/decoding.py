"""From the network's maps to people."""

import cv2
import numpy as np
from scipy.special import expit

from crowdlab.geometry.boxes import to_corner_and_size
from crowdlab.geometry.silhouettes import as_people, silhouettes_of
from crowdlab.records import People, Sighting
from crowdlab.segmentation import channels
from crowdlab.segmentation.peaks import Peaks

_DUPLICATE_IOU = 0.6


def decode(peaks: Peaks, frame_shape: tuple[int, ...]) -> Sighting:
    """One candidate per peak of the heat map, its box averaged over the cells around the peak."""
    heat = expit(peaks.values[..., channels.HEAT])
    points_px = (np.stack([peaks.columns, peaks.rows], axis=-1) + 0.5) * channels.STRIDE_PX
    proposals, weights = channels.decode_boxes(peaks.values[..., channels.BOX], points_px), heat[..., None] ** 2
    source_px_per_px = np.divide(frame_shape[1::-1], peaks.mask_logits.shape[::-1]) / channels.STRIDE_PX
    boxes = (proposals * weights).sum(axis=1) / weights.sum(axis=1) * np.tile(source_px_per_px, 2)

    scores = heat[:, 4]
    kept = np.array(cv2.dnn.NMSBoxes(to_corner_and_size(boxes).tolist(), scores.tolist(), 0, _DUPLICATE_IOU), int)
    return Sighting(People(boxes[kept], scores[kept]), peaks.mask_logits, np.exp(peaks.log_density))


def decode_classes(maps: np.ndarray, frame_shape: tuple[int, ...], is_person: np.ndarray) -> Sighting:
    """For a network with a map per class. It finds no heads, so each blob of people is one candidate."""
    mask_logits = maps[is_person].max(axis=0) - maps[~is_person].max(axis=0)
    return Sighting(as_people(silhouettes_of(mask_logits, frame_shape)), mask_logits, class_logits=maps)
