"""COCO person annotations as training pictures."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from crowdlab.geometry.boxes import paint_box
from crowdlab.geometry.polygons import filled
from crowdlab.training.network.pictures import Cutout, Picture, Pixel, centred_on, head_in

HELD_OUT_IMAGES = 150
_TEACHER_MIN_SIDE_PX = 45
_FACE, _SHOULDERS, _ANKLES = slice(0, 5), slice(5, 7), slice(15, 17)
_LIMBS = [[5, 7], [7, 9], [6, 8], [8, 10], [11, 13], [13, 15], [12, 14], [14, 16]]
_BODY_PARTS = [[0, 1, 2, 3, 4], [0, 5, 6], [5, 6, 11, 12], *_LIMBS]

Annotation = dict[str, Any]


def annotated_images(folder: Path) -> list[tuple[Path, list[Annotation]]]:
    """Each image with its annotations, in order of image id."""
    index = json.loads((folder / "instances.json").read_text(encoding="utf-8"))
    by_image = defaultdict(list)
    for annotation in index["annotations"]:
        by_image[annotation["image_id"]].append(annotation)
    images = sorted(index["images"], key=lambda image: image["id"])
    return [(folder / "images" / image["file_name"], by_image[image["id"]]) for image in images]


def split_masks(folder: Path) -> tuple[list[tuple[Path, list[Annotation]]], list[tuple[Path, list[Annotation]]]]:
    """The training and the held-out images: a fixed random draw."""
    images = annotated_images(folder)
    order = np.random.default_rng(0).permutation(len(images))
    return [images[i] for i in order[HELD_OUT_IMAGES:]], [images[i] for i in order[:HELD_OUT_IMAGES]]


def read_picture(path: Path, annotations: list[Annotation]) -> Picture:
    picture = Picture.without_people(np.asarray(cv2.imread(str(path))))
    for annotation in annotations:
        if annotation["iscrowd"] or not annotation.get("segmentation"):
            paint_box(picture.pixels, _box(annotation), Pixel.UNLABELLED if annotation["iscrowd"] else Pixel.UNSURE)
    for annotation in (a for a in annotations if not a["iscrowd"]):
        box = _box(annotation)
        width, height = box[2:] - box[:2]
        head = head_in(box)
        whole = height > 2 * width and box[3] < picture.image.shape[0] - 3
        joints = np.reshape(annotation.get("keypoints") or np.zeros(51), (17, 3))
        if annotation.get("segmentation"):
            mask = filled(annotation["segmentation"], picture.pixels.shape)
            picture.pixels[mask] = Pixel.PERSON
            head = centred_on(mask, head)
        elif joints[:, 2].any():
            _paint_skeleton(picture.pixels, joints, thickness_px=max(1, round(0.11 * np.sqrt(width * height))))
            whole = joints[_ANKLES, 2].any()
            if (face := joints[_FACE][joints[_FACE, 2] > 0]).size:
                head = face[:, :2].mean(axis=0)
            elif joints[_SHOULDERS, 2].all():
                head[0] = joints[_SHOULDERS, 0].mean()
        picture.add_person(head, box)
        picture.trust_if_whole(whole)
    return picture


def settle_unsure(picture: Picture, chance: np.ndarray) -> None:
    """Fills in boxes where a teacher's coarse chance of a person, 0-255, is clear. Small people are beyond it."""
    chance = cv2.resize(chance, picture.pixels.shape[::-1], interpolation=cv2.INTER_CUBIC)
    small = np.zeros_like(picture.pixels)
    for box in picture.boxes[(picture.boxes[:, 2:] - picture.boxes[:, :2]).min(axis=1) < _TEACHER_MIN_SIDE_PX]:
        paint_box(small, box, Pixel.UNSURE)
    settled = (picture.pixels == Pixel.UNSURE) & (small == 0)
    picture.pixels[settled & (chance > 170)] = Pixel.PERSON
    picture.pixels[settled & (chance < 60)] = Pixel.BACKGROUND


def cutouts(image: np.ndarray, annotations: list[Annotation]) -> Iterator[Cutout]:
    """The people who seem whole and upright."""
    for annotation in (a for a in annotations if not a["iscrowd"] and len(a["segmentation"]) <= 2):
        mask = filled(annotation["segmentation"], image.shape)
        if cutout := Cutout.of(image, mask, _box(annotation), min_height_px=70):
            yield cutout


def _box(annotation: Annotation) -> np.ndarray:
    x, y, width, height = annotation["bbox"]
    return np.array([x, y, x + width, y + height], float)


def _paint_skeleton(pixels: np.ndarray, joints: np.ndarray, thickness_px: int) -> None:
    """Marks what must be body: the hull of each part whose joints are visible."""
    for part in _BODY_PARTS:
        visible = joints[part][joints[part, 2] == 2, :2].astype(np.int32)
        if len(visible) > 1:
            hull = cv2.convexHull(visible)
            cv2.fillConvexPoly(pixels, hull, int(Pixel.PERSON))
            cv2.polylines(pixels, [hull], True, int(Pixel.PERSON), thickness_px)
