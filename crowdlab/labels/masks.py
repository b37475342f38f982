"""Mask pictures, each named like the frame that it covers."""

import re
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from crowdlab.errors import InputError
from crowdlab.labels.collector import Collector

LABEL_MAP = "labelmap.txt"
INSTANCES_FOLDER = "SegmentationObject"
"""Beside the masks of classes in a CVAT or Pascal VOC export. It is not footage, and is not read."""
_MASK_FOLDER = re.compile(r"(.*[\W_])?masks?([\W_].*)?|labels|annotations|segmentationclass|.*annot")
_PICTURE_FOLDERS = ("images", "img", "img1", "frames", "jpegimages")
_MASK_ENDING = re.compile(r"[_.-]mask$", re.IGNORECASE)


def is_mask(path: Path, root: Path) -> bool:
    if path.suffix.lower() != ".png":
        return False
    for name in map(str.lower, reversed(path.relative_to(root).parts[:-1])):
        if name in _PICTURE_FOLDERS:
            break
        if _MASK_FOLDER.fullmatch(name):
            return True
    return bool(_MASK_ENDING.search(path.stem))


def read(path: Path, collector: Collector) -> None:
    """0 is the background. Any other value is a class, unless it is 1 or white and the only one."""
    clip, number = collector.footage.picture(path.with_stem(_MASK_ENDING.sub("", path.stem)).as_posix(), path)
    values = _values(path)
    present = np.unique(values).tolist()
    names = _class_names(path.parent.parent / LABEL_MAP)
    if names and present == [0]:
        collector.listed(clip, number)  # CVAT writes a mask for every frame
        return
    is_binary = len(set(present) - {0}) == 1 and not names and not collector.numbers_people
    usual = {0: "other"} | (dict.fromkeys((1, 255, 65535), "person") if is_binary else {})
    roles = [collector.role_of(names.get(value, _name(value)), usual.get(value)) for value in present]
    collector.frame(clip, number, values.shape[::-1]).roles = partial(_roles, path, present, roles)


def _class_names(label_map: Path) -> dict[int, str]:
    """By value, from lines like `person:255,0,0::`."""
    text = label_map.read_text(encoding="utf-8-sig") if label_map.is_file() else ""
    lines = re.findall(r"^([^#:\n]+):(\d+),(\d+),(\d+)", text, re.MULTILINE)
    return {int(_packed(*np.array(colour, int))): name for name, *colour in lines}


def _values(path: Path) -> np.ndarray:
    """Grey levels or palette indices. A colour is its RGB as a negative number."""
    try:
        with Image.open(path) as picture:
            if len(picture.getbands()) == 1:
                return np.asarray(picture).astype(np.int32)
            red, green, blue = np.moveaxis(np.asarray(picture.convert("RGB")).astype(np.int32), 2, 0)
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError("cannot be decoded.") from error
    return _packed(red, green, blue)


def _packed(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> np.ndarray:
    return np.where((red == green) & (green == blue), red, -(red << 16 | green << 8 | blue))


def _name(value: int) -> str:
    return str(value) if value >= 0 else f"#{-value:06x}"


def _roles(path: Path, present: list[int], roles: list[int]) -> np.ndarray:
    return np.array(roles, np.uint8)[np.searchsorted(present, _values(path))]
