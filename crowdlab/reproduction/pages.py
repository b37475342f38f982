"""The tables as HTML, Markdown and LaTeX."""

from dataclasses import dataclass
from pathlib import Path

from crowdlab.outputs.markup import templates_of
from crowdlab.reproduction.cells import Cell, Measure, Table, measured
from crowdlab.reproduction.jobs import Job, Metrics
from crowdlab.storage.atomic import write_text

PAGES = ("tables.html", "tables.md", "tables.tex")
CHART = "figure18.svg"


@dataclass(frozen=True)
class FilledTable:
    table: Table
    rows: list[list[Cell]]
    protocols: list[str]
    """The name and words of each protocol that its cells were measured under."""

    @property
    def curves(self) -> dict[str, list[tuple[float, float, float]]]:
        """For a chart: each measured column's place, mean and spread."""
        columns = list(zip(*self.rows, strict=True))
        return {
            name: [(float(x.text), y.mean, y.spread or 0) for x, y in zip(columns[0], column, strict=True) if y.mean]
            for name, column in zip(self.table.header[1:], columns[1:], strict=True)
            if any(cell.mean for cell in column)
        }


def fill(table: Table, results: dict[Job, Metrics], seeds: list[int], recorded: dict[str, list[float]]) -> FilledTable:
    def runs_of(measure: Measure) -> list[Metrics]:
        """All seeds or none, so that every mean is over the same ones."""
        jobs = measure.job.for_seeds(seeds)
        return [results[job] for job in jobs] if all(job in results for job in jobs) else []

    rows = [
        [measured(c, runs_of(c), recorded) if isinstance(c, Measure) else Cell(c) for c in row] for row in table.rows
    ]
    runs = (run for measure in table.measures() for run in runs_of(measure))
    words = (f"{run['benchmark']}, protocol {run['protocol']}: {run['description']}" for run in runs)
    return FilledTable(table, rows, list(dict.fromkeys(words)))


def render(name: str, tables: list[FilledTable], seeds: list[int], remarks: list[str]) -> str:
    reading = [
        "Rows marked as quoted are copied from Abdullah and Jalal (2022), and were not run. Rows named paper are their "
        "method as crowdlab builds it, and rows named default are crowdlab's own.",
        f"Anomaly cells give the mean and standard deviation over seeds {', '.join(map(str, seeds))}. A seed varies "
        "the rows drawn for fitting, the genetic search and any random subset or forest. It does not retrain the "
        "network or change the folds. Counting, tracking and segmentation involve no chance, and have no spread.",
        "Each measured cell is marked as within tolerance of crowdlab's recorded result, or else shows that result. "
        "The record was made on re-encoded copies of the data, so the publishers' files may differ a little. The "
        "tolerance is twice the recorded spread plus: 1.5 points for a rate, 5% and 0.05 for a count error, 10% and "
        "0.1 s for a delay, 15% and 10 for a tally.",
    ]
    return (
        templates_of("crowdlab.reproduction")
        .get_template(f"{name}.jinja")
        .render(tables=tables, reading=reading, remarks=remarks, chart=CHART)
    )


def write_pages(folder: Path, tables: list[FilledTable], seeds: list[int], remarks: list[str]) -> None:
    """`remarks` say what is missing or damaged."""
    has_chart = any(filled.table.is_chart and filled.curves for filled in tables)
    for name in PAGES + (CHART,) * has_chart:
        write_text(folder / name, render(name, tables, seeds, remarks))
