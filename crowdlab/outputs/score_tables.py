"""Scores, as a table in the terminal."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.table import Table

from crowdlab.outputs.terminal import console


def print_table(rows: Mapping[str, Mapping[str, float]]) -> None:
    if columns := dict.fromkeys(key for scores in rows.values() for key in scores):
        print_rows(
            ["", *columns],
            [[name, *(_written(scores.get(key, "")) for key in columns)] for name, scores in rows.items()],
        )


def print_rows(
    header: Sequence[str], rows: Iterable[Sequence[str]], left: Collection[int] = (0,), unbroken: Collection[int] = ()
) -> None:
    """`left` and `unbroken` hold the numbers of columns."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for index, column in enumerate(header):
        justify: Any = "left" if index in left else "right"
        table.add_column(column, justify=justify, overflow="fold", no_wrap=index in unbroken)
    for row in rows:
        table.add_row(*row)
    console().print()
    console().print(table, soft_wrap=False)


def _written(value: float | str) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)
