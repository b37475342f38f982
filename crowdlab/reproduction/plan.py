"""Which tables are wanted, which jobs they need, and how long those will take."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from crowdlab.errors import InputError
from crowdlab.reproduction import anomaly_tables, people_tables
from crowdlab.reproduction.cells import Table
from crowdlab.reproduction.jobs import Job

RECORD_PATH = Path(__file__).with_name("recorded.json")
_UNKNOWN_JOB_S = 15.0


@dataclass(frozen=True)
class Record:
    """Our own run of every table, which experiments/record_reproduction.py writes."""

    cells: dict[str, list[float]]
    """The mean and the spread, by the name of a measure."""
    seconds: dict[str, float]
    """On one core, by the words of a job."""

    @classmethod
    def read(cls) -> "Record":
        return cls(**json.loads(RECORD_PATH.read_bytes()))


def tables_of(numbers: list[int], *, ablations: bool) -> list[Table]:
    tables = [
        *people_tables.counting(),
        people_tables.tracking(4, "ucsd"),
        people_tables.tracking(5, "mall"),
        people_tables.tracking_rivals(),
        *people_tables.segmentation(),
        *people_tables.ablations(),
        *(table for name in ("umn", "med") for table in anomaly_tables.classes(name) + anomaly_tables.ablations(name)),
        anomaly_tables.scenes(),
        anomaly_tables.rules(),
    ]
    known = sorted({table.number for table in tables})
    if not numbers or any(number not in known for number in numbers):
        raise InputError(f"tables must be some of {','.join(map(str, known))}, as in tables=3,6.")
    chosen = (table for table in tables if table.number in numbers and (ablations or not table.is_ablation))
    return sorted(chosen, key=lambda table: (table.is_ablation, table.number))


def jobs_of(tables: list[Table], seeds: list[int]) -> list[Job]:
    return list(
        dict.fromkeys(job for table in tables for cell in table.measures() for job in cell.job.for_seeds(seeds))
    )


def schedule(jobs: list[Job], done: Iterable[Job], record: Record) -> dict[Job, float]:
    """The jobs in the order to start them, each with its expected seconds.

    One job for each set of descriptor rows goes first, and those that only read its rows go last.
    """
    cached, ranks, seconds = {job.shared_rows for job in done}, {}, {}
    for job in jobs:
        ranks[job] = 1 if job.shared_rows is None else 2 if job.shared_rows in cached else 0
        cached.add(job.shared_rows)
        alike = [time_s for words, time_s in record.seconds.items() if Job(words).shared_rows == job.shared_rows]
        seconds[job] = max(alike) if alike and ranks[job] == 0 else record.seconds.get(job.words, _UNKNOWN_JOB_S)
    return {job: seconds[job] for job in sorted(jobs, key=lambda job: (ranks[job], -seconds[job]))}
