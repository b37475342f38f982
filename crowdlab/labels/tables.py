"""CSV files of points, and of abnormal time ranges."""

import re
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.labels.collector import Collector
from crowdlab.labels.marks import PERSON, Mark
from crowdlab.records import UNTRACKED
from crowdlab.storage.delimited import Row, headed_rows

_SPELLINGS = {
    "name": "image picture img file filename path video clip source name imagename videoname imagefile videofile",
    "frame": "frame framenumber frameid",
    "x": "x xpx",
    "y": "y ypx",
    "size": "w h width height",
    "id": "id trackid",
    "class": "class label kind type category",
    "start": "start starts startsec startseconds starttime starttimes begin from",
    "end": "end ends endsec endseconds endtime endtimes stop to",
    "first": "startframe firstframe",
    "last": "endframe lastframe",
}
_COLUMNS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_RANGES = ({"start", "end"}, {"first", "last"})
_MOT_HEADER = ["frame", "id", "x", "y", "size", "size"]
_NORMAL = ("normal", "neutral", "none", "calm", "0")
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?) ?s?")


def read(path: Path, collector: Collector) -> str | None:
    """What the table holds. None if it has no header of either kind."""
    columns, rows = headed_rows(path, _COLUMNS, [*_RANGES, {"x", "y", "name"}, {"x", "y", "frame"}])
    has_ranges = any(needed <= set(columns) for needed in _RANGES)
    if columns[:6] == _MOT_HEADER:
        return None
    if not has_ranges and ("size" in columns or columns.count("x") > 1):
        raise InputError("seems to hold boxes; give those as MOT rows, YOLO or COCO, or keep only the points' x and y.")
    for line, row in rows:
        with collector.at(path, line):
            (_add_range if has_ranges else _add_point)(row, path, collector)
    return "time ranges" if has_ranges else "points" if columns else None


def _add_point(row: Row, path: Path, collector: Collector) -> None:
    """A row without coordinates says that nobody is in its frame."""
    footage, name = collector.footage, row.get("name", "")
    if "frame" not in row:
        clip, number = footage.picture(name + ".png" * ("." not in name), path)
    elif not re.fullmatch(r"\d+([.,]0*)?", row["frame"]) or re.search(r"\.(jpe?g|png)$", name, re.IGNORECASE):
        clip, number = footage.picture(name or row["frame"], path)
    elif (frame := int(_number(row["frame"]))) < 1:
        raise InputError("frames count from 1.")
    else:
        number = footage.numbered(clip := footage.clip(name, path), frame)
    collector.frame(clip, number).is_counted = True
    if row["x"] or row["y"]:
        role = collector.role_of(row["class"]) if row.get("class") else PERSON
        track_id = int(row["id"]) if row.get("id", "").isdecimal() else UNTRACKED
        point_px = [_number(row["x"]), _number(row["y"])]
        collector.add(clip, number, role, Mark(path, np.tile(point_px, 2), track_id=track_id))


def _add_range(row: Row, path: Path, collector: Collector) -> None:
    clip = collector.footage.clip(row.get("name", ""), path)
    clip.abnormal_s = ranges_s = clip.abnormal_s or []
    cells = (row["start"], row["end"]) if {"start", "end"} <= row.keys() else (row["first"], row["last"])
    if not any(cells) or row.get("class", "").lower() in _NORMAL:
        return
    clip.check_timed()
    fps, is_in_seconds = clip.source.fps, "start" in row and "end" in row
    start_s, end_s = (_seconds(cell) if is_in_seconds else (_number(cell) - 1) / fps for cell in cells)
    if start_s < 0:
        raise InputError("frames count from 1.")
    if end_s < start_s:
        raise InputError(f"the range is reversed: it starts at {cells[0]} and ends at {cells[1]}.")
    if start_s >= (length_s := clip.length / fps):
        raise InputError(f"the range starts at {start_s:g} s, and {clip.name} ends at {length_s:.1f} s.")
    ranges_s.append((start_s, end_s))


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        raise InputError(f"expected a number, not '{cell}'.") from None


def _seconds(cell: str) -> float:
    if not (match := _TIME.fullmatch(cell)):
        raise InputError(f"expected seconds, mm:ss or hh:mm:ss, not '{cell}'.")
    return sum(unit_s * _number(part or "0") for unit_s, part in zip((3600, 60, 1), match.groups(), strict=True))
