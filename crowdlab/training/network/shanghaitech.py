"""ShanghaiTech's head points, given full-body boxes by a teacher's detections and the picture's perspective."""

from pathlib import Path

import cv2
import numpy as np
from scipy.io import loadmat

from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import HEAD_DROP, around_points, paint_box
from crowdlab.geometry.perspective import heights_by_row
from crowdlab.training.network.pictures import Picture, Pixel, paint_chest


def read_picture(path: Path, teacher_rows: np.ndarray) -> Picture | None:
    """None where the teacher found too few whole people to tell the perspective."""
    picture = Picture.without_people(np.asarray(cv2.imread(str(path))))
    labels = loadmat(path.parents[1] / "ground_truth" / f"GT_{path.stem}.mat", simplify_cells=True)
    heads = labels["image_info"]["location"].astype(float)
    owners, found = _match(heads, teacher_rows[teacher_rows[:, 4] > 0.7, :4])
    width, height = (found[:, 2:] - found[:, :2]).T
    upright = (height > 2.1 * width) & (found[:, 3] < picture.image.shape[0] - 4)
    if upright.sum() < 5:
        return None

    expected_px = heights_by_row(heads[owners[upright], 1], height[upright], heads[:, 1]).clip(14)
    boxes = around_points(heads, expected_px, HEAD_DROP)
    trust = np.full((len(heads), 2), 0.25)
    relative = height / expected_px[owners]
    whole = (relative > 0.8) & (relative < 1.3)
    boxes[owners[whole]], trust[owners[whole]] = found[whole], 1.0
    picture.heads, picture.boxes, picture.box_trust = heads, boxes, trust

    picture.pixels[: round(expected_px.min())] = Pixel.UNSURE  # legs whose heads are above the picture
    for box in teacher_rows[:, :4]:
        paint_box(picture.pixels, box, Pixel.UNSURE)
    # A confident detection far from every labelled head is a person whom the labels miss.
    for box in teacher_rows[teacher_rows[:, 4] > 0.9, :4]:
        if not ((heads > box[:2]) & (heads < box[2:])).all(axis=1).any():
            paint_box(picture.pixels, box, Pixel.UNLABELLED)
    for box, margin in zip(boxes, (1.1 - trust[:, 0]) * 0.12 * expected_px, strict=True):
        paint_box(picture.pixels, box + margin * np.array([-1, -0.3, 1, 1]), Pixel.UNSURE)
    for head, box, body_px, (sure, _) in zip(heads, boxes, expected_px, trust, strict=True):
        waist = ((box[0] + box[2]) / 2, head[1] + (0.42 if sure == 1 else 0.15) * body_px)
        paint_chest(picture.pixels, head, np.array(waist), body_px)
    return picture


def _match(heads: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Indices of the heads that sit at the top of a box, and those boxes."""
    width = (boxes[:, 2] - boxes[:, 0])[:, None]
    expected = boxes[:, :2] + width * (0.5, 0.22)
    distance = np.linalg.norm((heads[:, None] - expected) / (width * (0.4, 0.25)), axis=2)
    owners, chosen = assign(distance, max_cost=1)
    return owners, boxes[chosen]
