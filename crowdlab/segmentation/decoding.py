"""From the network's maps to people."""

import cv2
import numpy as np
from scipy.special import expit

from crowdlab.geometry.boxes import to_corner_and_size
from crowdlab.geometry.silhouettes import as_people, silhouettes_of
from crowdlab.records import People, Sighting
from crowdlab.segmentation import channels

_NEIGHBOURS = np.indices((3, 3)).reshape(2, -1) - 1
_DUPLICATE_IOU = 0.6


def decode(maps: np.ndarray, frame_shape: tuple[int, ...], min_score: float) -> Sighting:
    """One candidate per peak of the heat map, its box averaged over the cells around the peak."""
    heat = expit(maps[channels.HEAT])
    row, column = np.nonzero((heat >= min_score) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    rows = (row[:, None] + _NEIGHBOURS[0]).clip(0, heat.shape[0] - 1)
    columns = (column[:, None] + _NEIGHBOURS[1]).clip(0, heat.shape[1] - 1)
    points_px = (np.stack([columns, rows], axis=-1) + 0.5) * channels.STRIDE_PX
    proposals = channels.decode_boxes(np.moveaxis(maps[channels.BOX][:, rows, columns], 0, -1), points_px)
    weights = heat[rows, columns, None] ** 2
    source_px_per_px = np.divide(frame_shape[1::-1], heat.shape[::-1]) / channels.STRIDE_PX
    boxes = (proposals * weights).sum(axis=1) / weights.sum(axis=1) * np.tile(source_px_per_px, 2)

    scores = heat[row, column]
    kept = np.array(cv2.dnn.NMSBoxes(to_corner_and_size(boxes).tolist(), scores.tolist(), 0, _DUPLICATE_IOU), int)
    return Sighting(People(boxes, scores)[kept], maps[channels.MASK].copy(), np.exp(maps[channels.DENSITY]))


def decode_classes(maps: np.ndarray, frame_shape: tuple[int, ...], is_person: np.ndarray) -> Sighting:
    """For a network with a map per class. It finds no heads, so each blob of people is one candidate."""
    mask_logits = maps[is_person].max(axis=0) - maps[~is_person].max(axis=0)
    return Sighting(as_people(silhouettes_of(mask_logits, frame_shape)), mask_logits, class_logits=maps)
