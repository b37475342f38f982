"""MOTChallenge rows as labels: `frame, id, left, top, width, height`, then perhaps `is scored, class, visibility`."""

from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.labels.collector import Collector, sized_box
from crowdlab.labels.marks import IGNORE, PERSON, Mark
from crowdlab.labels.yolo import class_names
from crowdlab.records import UNTRACKED
from crowdlab.storage.delimited import numbers_in, numeric_lines

_COLUMNS_WITH_CLASSES = (8, 9)
"""From MOT16 on. MOT15 has ten, and no classes."""
_MOT17_ROLES = dict.fromkeys((3, 4, 5, 6, 9, 10, 11), "other") | dict.fromkeys((2, 7, 8, 12, 13), "ignore")
_MOT17_ROLES |= dict.fromkeys((-1, 1), "person")


def read(path: Path, collector: Collector) -> None:
    # CVAT writes the names beside the rows, whose classes count from 1.
    names = class_names(file) if (file := path.with_name("labels.txt")).is_file() else {}
    clip = collector.footage.clip("", path)
    for line, text in numeric_lines(path):
        with collector.at(path, line):
            row = numbers_in(text)
            if len(row) < 6 or not row[0].is_integer():
                raise InputError("expected a whole frame number, an id, left, top, width and height.")
            if row[0] < 1:
                raise InputError("MOT frames count from 1.")
            index = int(row[7]) if len(row) in _COLUMNS_WITH_CLASSES else -1
            named = names.get(index - 1)
            role = collector.role_of(named or index, None if named else _MOT17_ROLES.get(index))
            role = IGNORE if role == PERSON and row[6:7] == [0] else role
            mark = Mark(path, sized_box(*row[2:6]) - 1, track_id=max(int(row[1]), UNTRACKED))
            # The benchmark's own labels follow people out of the frame, and give them no visibility there.
            unseen = len(row) == 9 and row[8] == 0
            collector.add(clip, collector.footage.numbered(clip, int(row[0])), role, mark, may_be_outside=unseen)
