"""A picture of each table: a panel for each metric, and a line for each row."""

from pathlib import Path
from textwrap import fill

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crowdlab.comparison.pages import name_of
from crowdlab.comparison.tables import MEASURED, PUBLISHED, TRIVIAL, Table
from crowdlab.outputs.folders import folder_name
from crowdlab.storage.atomic import replacing

_STYLES = {MEASURED: ("o", "#0b5cad"), TRIVIAL: ("x", "#6b6b6b"), PUBLISHED: ("D", "#c2570c")}
# Names may hold dollar signs, and journals refuse the default kind of font.
_SETTINGS = {"text.parse_math": False, "pdf.fonttype": 42, "font.size": 9}


def write_plots(folder: Path, tables: list[Table]) -> list[Path]:
    paths = []
    for number, table in enumerate(tables, 1):
        with rc_context(_SETTINGS):  # type: ignore[arg-type]
            figure = _plot(table)
            for suffix in ".png", ".pdf":
                paths.append(folder / f"plot-{number}-{folder_name(Path(table.heading['benchmark']).name)}{suffix}")
                with replacing(paths[-1]) as scratch:
                    figure.savefig(scratch, dpi=130)
    return paths


def _plot(table: Table) -> Figure:
    names = [fill(name_of(row), 48) for row in table.rows]
    figure = Figure((3.2 + 1.9 * len(table.metrics), min(100, 1.2 + 0.32 * len(names))), layout="constrained")
    panels = figure.subplots(1, len(table.metrics), sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, table.metrics, strict=True):
        _draw(panel, table, metric)
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    figure.suptitle(f"{table.title}\ndot: mean; bar: 95% interval; ticks: single runs", fontsize=9, wrap=True)
    return figure


def _draw(panel: Axes, table: Table, metric: str) -> None:
    for place, row in enumerate(table.rows):
        if figure := row.figures.get(metric):
            marker, colour = _STYLES[row.kind]
            if figure.ci_low is not None and figure.ci_high is not None:
                panel.hlines(place, figure.ci_low, figure.ci_high, colour)
            panel.plot([run.metrics[metric] for run in row.runs], [place] * len(row.runs), "|", color=colour, ms=11)
            panel.plot(figure.mean, place, marker, color=colour, ms=5)
    panel.set_xlabel(metric)
    panel.grid(axis="x", color="0.9")
    panel.spines[["top", "right"]].set_visible(False)
