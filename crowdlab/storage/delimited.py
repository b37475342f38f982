"""Tables in text files as people save them: any usual separator, a title above the header, empty rows."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from crowdlab.errors import InputError
from crowdlab.storage.atomic import replacing

Row = dict[str, str]

MAX_LINE_LENGTH = 1_000_000
_MAX_TITLE_LINES = 30
_FIRST_ROW = re.compile(r'[\s",;]*[-+.\d][-+.\deE]*"?( *[,;\t]| +[-+.\d])')
"""A first cell that is a number. Any lines before the first with one are a title or a header."""
_QUOTED_DECIMAL = re.compile(r'"([-+]?\d+),(\d+)"')
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-+=@])")
"""Where a cell could begin, whichever separator the spreadsheet expects."""


def as_text(cell: str) -> str:
    """For a CSV file, so that no spreadsheet runs it as a formula."""
    return _FORMULA.sub("'", cell)


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]], float_format: str = "") -> None:
    def written(cell: object) -> object:
        return (
            as_text(cell) if isinstance(cell, str) else format(cell, float_format) if isinstance(cell, float) else cell
        )

    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(map(written, row) for row in itertools.chain([header], rows))


def numeric_lines(path: Path, *, has_header: bool = True) -> Iterator[tuple[int, str]]:
    """The lines of a table of numbers, each after its number in the file."""
    with path.open(encoding="utf-8-sig") as lines:
        filled = ((number, line) for number, line in enumerate(_short_lines(lines, path), 1) if re.search(r"\w", line))
        yield from itertools.dropwhile(lambda item: has_header and not _FIRST_ROW.match(item[1]), filled)


def numbers_in(line: str, most: int | None = None) -> list[float]:
    line = _QUOTED_DECIMAL.sub(r"\1.\2", line).replace('"', "").strip().rstrip(",;")
    # Where commas do not separate the cells, they are decimal commas.
    separated_by_commas = ";" not in line and "\t" not in line and "," in line and not re.search(r"\d +[-\d]", line)
    cells = line.split(",") if separated_by_commas else re.split(r"\s*[;\t]\s*| +", line.replace(",", "."))
    try:
        return [float(cell) for cell in cells[:most]]
    except ValueError:
        raise InputError("expected only numbers.") from None


def headed_rows(
    path: Path, columns: dict[str, str], headers: list[set[str]]
) -> tuple[list[str], list[tuple[int, Row]]]:
    """The columns found, and the rows with their line numbers, under the first line that has one of the `headers`.

    `columns` gives a column's name for each spelling, in lower-case letters alone. Both are empty without a header.
    """
    with path.open(encoding="utf-8-sig", newline="") as file:
        for number, line in enumerate(itertools.islice(_short_lines(file, path), _MAX_TITLE_LINES), 1):
            for delimiter in ",;\t|":
                spellings = (re.sub(r"[^a-z]", "", cell.lower()) for cell in line.split(delimiter))
                names = [columns.get(spelling, "") for spelling in spellings]
                if any(header <= set(names) for header in headers):
                    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
                    rows = [(number + reader.line_num, cells) for cells in reader if "".join(cells).strip()]
                    return names, [(number, _row(names, cells, number)) for number, cells in rows]
    return [], []


def _short_lines(file: TextIO, path: Path) -> Iterator[str]:
    """A file that is no table may have no line ends, and must not be read whole to find that out."""
    while line := file.readline(MAX_LINE_LENGTH + 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"{path} has a line over the limit of {MAX_LINE_LENGTH:,} characters; give a row a line.")
        yield line


def _row(names: list[str], cells: list[str], line: int) -> Row:
    if "".join(cells[len(names) :]).strip():
        raise InputError(f"line {line} has more cells than the header.")
    pairs = list(itertools.zip_longest(names, cells, fillvalue=""))
    return {name: cell.strip() for name, cell in reversed(pairs)}  # of two columns with one meaning, the first counts
