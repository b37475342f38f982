"""What every measuring script does: read the data's place, and record a table."""

import os
from pathlib import Path

from crowdlab.assembly import Settings, settings_from
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.running import evaluate

DATA_ROOT = Path(os.environ.get("CROWDLAB_DATA", "datasets"))
_DOCS = Path(__file__).parents[1] / "docs"


def evaluated(*overrides: str) -> Evaluation:
    return evaluate(settings_from([f"data_root={DATA_ROOT}", *overrides], "eval"))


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
