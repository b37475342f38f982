"""Make a finished `crowdlab reproduce` the recorded result, and the docs' copy: `record_reproduction.py FOLDER`."""

import json
import sys
from pathlib import Path

from crowdlab.assembly import settings_from
from crowdlab.reproduction.cells import Measure
from crowdlab.reproduction.jobs import Workshop
from crowdlab.reproduction.pages import CHART, fill, render
from crowdlab.reproduction.plan import RECORD_PATH, jobs_of, tables_of

DOCS = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    settings = settings_from([], "reproduce")
    tables, seeds = tables_of(settings["tables"], ablations=True), settings["seeds"]
    jobs = jobs_of(tables, seeds)
    workshop = Workshop.of(settings, Path(sys.argv[1]), list({job.benchmark for job in jobs}))
    results = {job: workshop.finished(job) for job in jobs}
    if stale := [job.words for job, metrics in results.items() if not metrics]:
        sys.exit(f"{len(stale)} jobs are missing or stale, such as {stale[0]}; run crowdlab reproduce first.")

    filled = [fill(table, results, seeds, {}) for table in tables]
    cells = {
        measure.name: [round(cell.mean, 3), round(cell.spread or 0, 3)]
        for table in filled
        for measures, row in zip(table.table.rows, table.rows, strict=True)
        for measure, cell in zip(measures, row, strict=True)
        if isinstance(measure, Measure) and cell.mean is not None
    }
    seconds = {job.words: json.loads((workshop.place_of(job) / "run.json").read_bytes())["seconds"] for job in jobs}
    text = json.dumps({"cells": cells, "seconds": seconds}).replace(', "', ',\n"')
    RECORD_PATH.write_text(text + "\n", encoding="utf-8")
    remark = "This page is that recorded result. results.md gives its command and hardware, and paper.md discusses it."
    for name, target in (("tables.md", "reproduction.md"), (CHART, CHART)):
        (DOCS / target).write_text(render(name, filled, seeds, [remark]), encoding="utf-8")
