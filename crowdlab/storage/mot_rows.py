"""MOTChallenge text files: `frame, id, left, top, width, height, score, ...`, counted from 1."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.geometry.boxes import from_corner_and_size, to_corner_and_size
from crowdlab.records import People
from crowdlab.storage.delimited import numbers_in, numeric_lines

MAX_FRAME_NUMBER = 100_000_000
MAX_FILE_BYTES = 10_000_000_000
_BLOCK_ROWS = 10_000
_MIN_SIDE_PX, _MAX_PLACE_PX = 0.01, 1_000_000
_COLUMNS = "frame, id, left, top, width, height, score"

PeopleByFrame = dict[int, People]


def format_rows(frame_number: int, people: People) -> str:
    boxes = to_corner_and_size(people.boxes + 1).tolist()
    return "".join(
        f"{frame_number},{person_id},{left:.2f},{top:.2f},{width:.2f},{height:.2f},{score:.3f},-1,-1,-1\n"
        for person_id, (left, top, width, height), score in zip(
            people.ids.tolist(), boxes, people.scores.tolist(), strict=True
        )
    )


def read_table(path: Path) -> np.ndarray:
    """Rows of `frame, id, x1, y1, x2, y2, score`, with pixels counted from 0."""
    return np.concatenate([np.zeros((0, 7)), *read_blocks(path)])


def read_blocks(path: Path) -> Iterator[np.ndarray]:
    """The same rows, some at a time."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**9} GB for MOT rows; split it.")
        rows = (_parse(line, path, number) for number, line in numeric_lines(path))
        while block := list(itertools.islice(rows, _BLOCK_ROWS)):
            yield _from_mot(np.array(block))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its path and permissions.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8.") from error


def own_blocks(path: Path) -> Iterator[np.ndarray]:
    """The same for a file that `format_rows` wrote, many times quicker."""
    with path.open(encoding="utf-8") as file:
        while lines := list(itertools.islice(file, _BLOCK_ROWS)):
            yield _from_mot(np.loadtxt(lines, delimiter=",", usecols=range(7)))


def reach_px(path: Path) -> tuple[int, ...]:
    """The width and height that the boxes of such a file need."""
    corners_px = [(16, 16), *(block[:, 4:6].max(axis=0) for block in own_blocks(path))]
    return tuple(np.ceil(np.max(corners_px, axis=0)).astype(int).tolist())


def _from_mot(rows: np.ndarray) -> np.ndarray:
    table = rows.reshape(-1, 7)
    table[:, 2:6] = from_corner_and_size(table[:, 2:6]) - 1
    return table


def group_rows(table: np.ndarray, column: int) -> list[np.ndarray]:
    """The table split by the values of one column, in their order."""
    table = table[np.argsort(table[:, column], kind="stable")]
    return np.split(table, np.flatnonzero(np.diff(table[:, column])) + 1) if len(table) else []


def people_of(table: np.ndarray) -> People:
    return People(table[:, 2:6], table[:, 6], table[:, 1])


def by_frame(table: np.ndarray) -> PeopleByFrame:
    return {int(rows[0, 0]): people_of(rows) for rows in group_rows(table, 0)}


def as_table(people_by_frame: PeopleByFrame) -> np.ndarray:
    rows = [np.column_stack([np.full(len(p), n), p.ids, p.boxes, p.scores]) for n, p in people_by_frame.items()]
    return np.concatenate([np.zeros((0, 7)), *rows])


def _parse(line: str, path: Path, number: int) -> list[float]:
    try:
        row = numbers_in(line, 7)
    except InputError:
        row = []
    if len(row) < 7 or not all(map(math.isfinite, row)):
        raise InputError(f"{path}, line {number}: expected seven numbers ({_COLUMNS}).")
    if not (1 <= row[0] <= MAX_FRAME_NUMBER and row[0].is_integer()):
        raise InputError(
            f"{path}, line {number}: frames are whole numbers from 1 to {MAX_FRAME_NUMBER:,}, not {row[0]:g}."
        )
    if min(row[4:6]) < _MIN_SIDE_PX or max(map(abs, row[2:6])) > _MAX_PLACE_PX:
        raise InputError(
            f"{path}, line {number}: a box must be at least {_MIN_SIDE_PX} px a side, and within {_MAX_PLACE_PX:,} px."
        )
    return row
