"""The tables in the terminal, and as CSV, Markdown and LaTeX."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.comparison.tables import MEASURED, Figure, Row, Table
from crowdlab.outputs.markup import templates_of
from crowdlab.outputs.score_tables import print_rows
from crowdlab.outputs.terminal import console
from crowdlab.storage.atomic import write_text
from crowdlab.storage.delimited import write_csv


def print_tables(tables: list[Table]) -> None:
    """One metric after another, since a terminal is narrow."""
    for table in tables:
        console().print(f"\n{table.title}; by {', '.join(table.varied)}")
        for metric in table.metrics:
            rows = [row for row in table.rows if metric in row.figures]
            columns = {
                metric: list(map(name_of, rows)),
                "runs": [str(len(row.runs) or "") for row in rows],
                "mean ± std [95% CI]": [_value(row.figures[metric]) for row in rows],
                "minus baseline": [_difference(row.figures[metric]) for row in rows],
            }
            shown = {name: cells for name, cells in columns.items() if any(cells)}
            print_rows(list(shown), zip(*shown.values(), strict=True), left=(0, 2, 3), unbroken=(1, 2))
        console().print("\n".join(["", *table.notes, *table.cautions]))


def write_pages(folder: Path, tables: list[Table], baseline: str | None, remarks: list[str]) -> list[Path]:
    paths = [_write_records(folder / "table.csv", records_of(tables))]
    if kept := list(_kept_columns(tables)):
        paths.append(_write_records(folder / "selection.csv", kept))
    grids = [grid for table in tables for grid in _grids(table, baseline)]
    for name in "table.md", "table.tex":
        text = templates_of("crowdlab.comparison").get_template(f"{name}.jinja").render(grids=grids, remarks=remarks)
        write_text(folder / name, text)
        paths.append(folder / name)
    return paths


def records_of(tables: list[Table]) -> list[dict[str, Any]]:
    """All with the same keys: the settings first, and the figures last."""
    return _aligned([record for table in tables for record in table.records()], first_figure="name")


def name_of(row: Row) -> str:
    return row.name if row.kind == MEASURED else f"{row.name} ({row.kind})"


def _aligned(records: list[dict[str, Any]], first_figure: str) -> list[dict[str, Any]]:
    figures = list(records[0])[list(records[0]).index(first_figure) :] if records else []
    settings = dict.fromkeys(key for record in records for key in record if key not in figures)
    return [{key: record.get(key) for key in [*settings, *figures]} for record in records]


def _write_records(path: Path, records: list[dict[str, Any]]) -> Path:
    write_csv(path, records[0] if records else (), (record.values() for record in records))
    return path


def _kept_columns(tables: list[Table]) -> Iterator[dict[str, Any]]:
    """The share of all folds of all runs in which selection kept each."""
    records = []
    for table, row in ((each, row) for each in tables for row in each.rows if row.runs):
        shares = [run.metrics.get("kept_columns", {}) for run in row.runs]
        for column in shares[0]:
            kept = float(np.mean([own.get(column, 0) for own in shares]))
            records.append(table.heading | row.labels | {"feature": column, "kept": kept})
    yield from _aligned(records, first_figure="feature")


def _grids(table: Table, baseline: str | None) -> Iterator[dict[str, Any]]:
    """A table as a paper has it, with a column for each metric; and another of its differences."""
    for title, written, notes in (
        (table.title, _value, table.notes + table.cautions),
        (f"{table.title}: minus {baseline}", _difference, []),
    ):
        cells = [[written(row.figures[m]) if m in row.figures else "" for m in table.metrics] for row in table.rows]
        rows = [
            [name_of(row), str(len(row.runs) or ""), *own]
            for row, own in zip(table.rows, cells, strict=True)
            if any(own)
        ]
        if rows:
            yield {
                "title": title,
                "header": [", ".join(table.varied), "runs", *table.metrics],
                "rows": rows,
                "notes": notes,
            }


def _value(figure: Figure) -> str:
    spread = "" if figure.std is None else f" ± {figure.std:.3f}"
    return f"{figure.mean:.3f}{spread}" + (
        "" if figure.ci_low is None else f" [{figure.ci_low:.3f}, {figure.ci_high:.3f}]"
    )


def _difference(figure: Figure) -> str:
    low, high = figure.difference_low, figure.difference_high
    return (
        ""
        if figure.difference is None
        else f"{figure.difference:+.3f}" + ("" if low is None else f" [{low:+.3f}, {high:+.3f}]")
    )
