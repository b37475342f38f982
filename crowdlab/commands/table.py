"""`crowdlab table`: sums up the results under some folders."""

from pathlib import Path

from crowdlab.assembly.composing import check_keys
from crowdlab.comparison.pages import print_tables, write_pages
from crowdlab.comparison.plots import write_plots
from crowdlab.comparison.tables import tables_under
from crowdlab.errors import InputError
from crowdlab.outputs.terminal import console
from crowdlab.sweeps.expanding import by_key


def command(folders: list[str], overrides: list[str]) -> int:
    check_keys([override.lstrip("+") for override in overrides], ["baseline", "metrics", "over", "out"], "table")
    if not folders:
        raise InputError("Give the folder of a sweep, as in crowdlab table runs/sweep.")
    given = by_key(overrides)
    metrics, over = (given.get(key, "").strip("[]").replace(",", " ").lower().split() for key in ("metrics", "over"))
    tables, remarks = tables_under(list(map(Path, folders)), baseline := given.get("baseline"), metrics, over)
    print_tables(tables)
    out = Path(given.get("out") or Path(folders[0], "tables")).expanduser()
    paths = write_pages(out, tables, baseline, remarks) + write_plots(out, tables)
    console().print("\n".join(["", *remarks, f"Written to {out.resolve()}: {', '.join(path.name for path in paths)}"]))
    return 0
