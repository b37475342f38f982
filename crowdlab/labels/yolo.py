"""YOLO text: a file for each picture, with a class and a box or a polygon on each line, in shares of its size."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from crowdlab.errors import InputError
from crowdlab.geometry.polygons import bounds, filled
from crowdlab.labels.collector import Collector, sized_box
from crowdlab.labels.marks import Mark
from crowdlab.storage.delimited import numbers_in, numeric_lines

NAME_FILES = ("classes.txt", "obj.names", "classes.names", "labels.txt")
_CVAT_FOLDER = re.compile(r"obj_\w+_data")
_MAX_SHARE = 1.5


def class_names(path: Path) -> dict[int, str]:
    """From a list of names, or from the `names` of a YAML file. Empty if it has none."""
    text = path.read_text(encoding="utf-8-sig")
    if path.name.lower() in NAME_FILES:
        return dict(enumerate(line.strip() for line in text.splitlines() if line.strip()))
    try:
        content = yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(f"is not valid YAML: {' '.join(str(error).split())}") from error
    if isinstance(content, dict) and "kpt_shape" in content:
        raise InputError("describes poses, which are not read; export boxes or polygons.")
    names = content.get("names") or [] if isinstance(content, dict) else []
    return {int(index): name for index, name in (names.items() if isinstance(names, dict) else enumerate(names))}


def read(path: Path, collector: Collector, names: dict[int, str]) -> None:
    clip, number = collector.footage.picture(path.as_posix(), path)
    lines = list(numeric_lines(path, has_header=False))
    if not lines and any(_CVAT_FOLDER.fullmatch(folder.name) for folder in path.parents):
        collector.listed(clip, number)  # CVAT writes a file for every frame
        return
    collector.frame(clip, number).is_counted = True
    size_px = np.array(clip.shape_at(number)[::-1])
    is_guessed = not names and not collector.numbers_people
    for line, text in lines:
        with collector.at(path, line):
            index, *shares = numbers_in(text)
            is_box = len(shares) in (4, 5)  # the fifth is a confidence
            if not (index.is_integer() and (is_box or (len(shares) >= 6 and len(shares) % 2 == 0))):
                raise InputError("expected a class, then x, y, width and height, or the corners of a polygon.")
            if is_box and min(shares[2:4]) > _MAX_SHARE:
                raise InputError("the box is in pixels, and YOLO's are shares of the picture's size.")
            role = collector.role_of(names.get(int(index), int(index)), "person" if is_guessed and not index else None)
            if is_box:
                centre_px, sides_px = np.reshape(shares[:4], (2, 2)) * size_px
                collector.add(clip, number, role, Mark(path, sized_box(*(centre_px - sides_px / 2), *sides_px)))
            else:
                polygons = [np.reshape(shares, (-1, 2)) * size_px]
                collector.add(clip, number, role, Mark(path, bounds(polygons), partial(filled, polygons)))
