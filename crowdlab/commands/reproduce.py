"""`crowdlab reproduce`: writes the main paper's tables, doing only the evaluations that are not done yet."""

from pathlib import Path

from crowdlab.assembly import settings_from
from crowdlab.errors import InputError, only_settings
from crowdlab.evaluation.running import data_fault
from crowdlab.evaluation.workers import results_of, worker_count
from crowdlab.outputs.terminal import console
from crowdlab.reproduction.jobs import Job, Metrics, Workshop
from crowdlab.reproduction.pages import PAGES, fill, write_pages
from crowdlab.reproduction.plan import Record, jobs_of, schedule, tables_of


def command(words: list[str], overrides: list[str]) -> int:
    """The status is 1 if a table is incomplete or its data is damaged."""
    only_settings(words, "reproduce tables=3,6")
    settings, record = settings_from(overrides, "reproduce"), Record.read()
    if not settings["seeds"] or not all(isinstance(seed, int) and seed >= 0 for seed in settings["seeds"]):
        raise InputError("seeds must be whole numbers from 0 up, as in seeds=0,1,2.")
    seeds, folder = list(dict.fromkeys(settings["seeds"])), Path(settings["out"] or "runs/reproduce")
    tables = tables_of(settings["tables"], ablations=settings["ablations"])
    jobs = jobs_of(tables, seeds)
    folder.mkdir(parents=True, exist_ok=True)

    faults = {name: data_fault(name, settings["data_root"]) for name in sorted({job.benchmark for job in jobs})}
    remarks = [f"Not run: {name}. {fault}" for name, fault in faults.items() if fault]
    for remark in remarks:
        console().print(remark)
    workshop = Workshop.of(settings, folder, [name for name, fault in faults.items() if not fault])
    jobs = [job for job in jobs if not faults[job.benchmark]]
    results = {job: metrics for job in jobs if (metrics := workshop.finished(job))}
    waiting = schedule([job for job in jobs if job not in results], results, record)
    try:
        remarks += _do(waiting, workshop, results, settings["workers"])
    finally:
        remarks += sorted({f"Damage in {run['benchmark']}: {p}" for run in results.values() for p in run["problems"]})
        filled = [fill(table, results, seeds, record.cells) for table in tables]
        write_pages(folder, filled, seeds, remarks)

    verdicts = [cell.agrees for table in filled for row in table.rows for cell in row if cell.agrees is not None]
    console().print(f"{sum(verdicts)} of {len(verdicts)} measured cells are within tolerance of the recorded results.")
    console().print("\n".join(f"Tables: {(folder / name).resolve()}" for name in PAGES))
    return 1 if remarks else 0


def _do(jobs: dict[Job, float], workshop: Workshop, results: dict[Job, Metrics], workers: int | None) -> list[str]:
    """Adds to `results` as jobs finish, and returns the failures. The estimate learns this machine's pace."""
    left_s, processes, failures = sum(jobs.values()), worker_count(workers), []
    console().print(f"{len(results)} evaluations done, {len(jobs)} to do: about {left_s / processes / 60:.0f} min.")
    # A minute of each stands in for experience, until there is some.
    expected_s = taken_s = 60.0
    for number, (job, seconds, outcome) in enumerate(results_of(workshop.do, list(jobs), workers, in_order=False), 1):
        expected_s, taken_s, left_s = expected_s + jobs[job], taken_s + seconds, left_s - jobs[job]
        minutes = max(0, left_s) * taken_s / expected_s / processes / 60
        console().print(f"{number}/{len(jobs)}, about {minutes:.0f} min left: {job.words}")
        if isinstance(outcome, str):
            failures.append(f"Failed: {job.words}. {outcome}")
            console().print(failures[-1])
        else:
            results[job] = outcome
    return failures
