"""Scores, as a table in the terminal."""

from collections.abc import Mapping

from rich import box
from rich.table import Table

from crowdlab.outputs.terminal import console


def print_table(rows: Mapping[str, Mapping[str, float]]) -> None:
    if not rows:
        return
    columns = dict.fromkeys(key for scores in rows.values() for key in scores)
    table = Table("", box=box.SIMPLE_HEAD, show_edge=False)
    for column in columns:
        table.add_column(column, justify="right")
    for name, scores in rows.items():
        values = (scores.get(key, "") for key in columns)
        table.add_row(name, *(f"{value:.3f}" if isinstance(value, float) else str(value) for value in values))
    console().print()
    console().print(table, soft_wrap=False)
