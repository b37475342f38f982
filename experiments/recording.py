"""What every measuring script does: find its data, run its parts, and record a table."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from crowdlab.assembly import Settings, settings_from
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.running import evaluate, load_data

DATA_ROOT = Path(os.environ.get("CROWDLAB_DATA", "datasets"))
_DOCS = Path(__file__).parents[1] / "docs"


def evaluated(*overrides: str) -> Evaluation:
    return evaluate(settings_from([f"data_root={DATA_ROOT}", *overrides], "eval"))


def scored(words: str, weights: Path | None = None) -> Evaluation:
    return evaluated(*words.split(), *[f"weights={weights}"] * bool(weights))


def loaded(benchmark: str) -> Any:
    return load_data(settings_from([f"benchmark={benchmark}", f"data_root={DATA_ROOT}"], "eval"))


def chosen(parts: list[Callable], names: list[str]) -> list[Callable]:
    """The functions of these names, or else all."""
    by_name = {part.__name__: part for part in parts}
    return [by_name[name] for name in names or by_name]


def exact_settings(*overrides: str) -> Settings:
    """Those of `run` without its shortcuts, so that a table does not depend on the machine."""
    return settings_from(["exact=true", *overrides])


def percents(scores: dict[str, float], *keys: str) -> list[str]:
    return [f"{100 * scores[key]:.1f}" if key in scores else "" for key in keys]


def record(name: str, header: list[str], rows: list[list[object]], page: str = "results.md") -> None:
    """Prints a Markdown table, and puts it between its two markers in a page of the docs."""
    table = "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])
    print(table, end="\n\n")
    marker = f"<!-- {name} -->\n"
    before, _, after = (_DOCS / page).read_text(encoding="utf-8").split(marker)
    (_DOCS / page).write_text(f"{before}{marker}\n{table}\n\n{marker}{after}", encoding="utf-8")
