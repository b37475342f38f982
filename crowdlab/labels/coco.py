"""COCO JSON: boxes, polygons and run-length masks."""

import json
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as run_lengths

from crowdlab.errors import InputError
from crowdlab.geometry.boxes import to_corner_and_size
from crowdlab.geometry.polygons import bounds, filled
from crowdlab.labels.clips import Clip
from crowdlab.labels.collector import Collector, sized_box
from crowdlab.labels.marks import IGNORE, PERSON, FrameLabels, Mark, Outline
from crowdlab.records import UNTRACKED
from crowdlab.storage.atomic import write_text

_LINE = "line in the file"
_MODEL_LABELLED = "Model-labelled by "
_STRING_OR_BRACE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\n]')


def read(path: Path, collector: Collector) -> bool:
    """False for JSON of another kind."""
    text = path.read_text(encoding="utf-8-sig")
    lines = _lines_of_objects(text)
    content = json.loads(text, object_hook=lambda item: item | {_LINE: next(lines)})
    if not isinstance(content, dict) or not {"images", "annotations"} <= content.keys():
        return False
    collector.model_labelled |= str((content.get("info") or {}).get("description")).startswith(_MODEL_LABELLED)
    classes = {category["id"]: category["name"] for category in content["categories"]}
    images: dict[Any, tuple[Clip, int] | None] = {}
    annotated = {annotation.get("image_id") for annotation in content["annotations"]}
    for image in content["images"]:
        with collector.at(path, image[_LINE]):
            images[image["id"]] = None
            if image["id"] in annotated or image.get("is_empty"):
                clip, number = collector.footage.picture(image["file_name"], path)
                collector.frame(clip, number, (image.get("width"), image.get("height"))).is_counted = True
                images[image["id"]] = clip, number
            else:
                collector.listed(*collector.footage.picture(image["file_name"], path))
    for annotation in content["annotations"]:
        with collector.at(path, annotation[_LINE]):
            if annotation["image_id"] not in images:
                raise InputError(f"the frame is missing: no image has the id {annotation['image_id']}.")
            role = collector.role_of(classes.get(annotation["category_id"], annotation["category_id"]))
            if frame := images[annotation["image_id"]]:
                _add(annotation, role, *frame, path, collector)
    return True


def write(path: Path, frames: dict[str, tuple[tuple[int, ...], FrameLabels]], teacher: str) -> None:
    """Model-labelled boxes. `frames` holds the shape and the labels of each picture, by its file's name."""
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for name, (shape, labels) in frames.items():
        boxes = [(PERSON, mark.box) for mark in labels.marks] + [(IGNORE, box) for box in labels.ignored]
        image = {"id": len(images) + 1, "file_name": name, "width": shape[1], "height": shape[0]}
        images.append(image if boxes else image | {"is_empty": True})
        for category, box in boxes:
            bbox = to_corner_and_size(box[None])[0].round(2).tolist()
            facts = {"id": len(annotations) + 1, "image_id": image["id"], "category_id": category, "bbox": bbox}
            annotations.append(facts | {"area": round(bbox[2] * bbox[3], 1), "segmentation": [], "iscrowd": 0})
    content = {
        "info": {"description": f"{_MODEL_LABELLED}{teacher} and crowdlab"},
        "licenses": [],
        "categories": [{"id": PERSON, "name": "person"}, {"id": IGNORE, "name": "ignore"}],
        "images": images,
        "annotations": annotations,
    }
    write_text(path, json.dumps(content, indent=1) + "\n")


def _add(annotation: dict[str, Any], role: int, clip: Clip, number: int, path: Path, collector: Collector) -> None:
    segmentation, attributes = annotation.get("segmentation"), annotation.get("attributes")
    outline: Outline | None = None
    if isinstance(segmentation, dict):
        if tuple(segmentation["size"]) != clip.shape_at(number):
            raise InputError("the mask is not of the frame's size.")
        outline = partial(_decoded, segmentation["counts"])
        rows, columns = np.nonzero(outline(clip.shape_at(number)))
        box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], float)
    elif segmentation and any(segmentation):
        outline, box = partial(filled, segmentation), bounds(segmentation)
    if annotation.get("bbox") or not outline:
        box = sized_box(*annotation["bbox"])
    # CVAT, which adds the attributes, sets iscrowd on every painted mask.
    is_painted = attributes is not None and isinstance(segmentation, dict)
    if role == PERSON and annotation.get("iscrowd") and not (is_painted and not (attributes or {}).get("is_crowd")):
        role = IGNORE
    collector.add(clip, number, role, Mark(path, box, outline, int((attributes or {}).get("track_id", UNTRACKED))))


def _decoded(counts: str | list[int], shape: tuple[int, ...]) -> np.ndarray:
    code: Any = {"size": list(shape), "counts": counts}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # its own use of NumPy
        return run_lengths.decode(code if isinstance(counts, str) else run_lengths.frPyObjects(code, *shape)) > 0


def _lines_of_objects(text: str) -> Iterator[int]:
    """The line on which each object opens, in the order in which a parser finishes them."""
    line, opened = 1, []
    for match in _STRING_OR_BRACE.finditer(text):
        if (token := match[0]) == "\n":
            line += 1
        elif token == "{":
            opened.append(line)
        elif token == "}":
            yield opened.pop()
