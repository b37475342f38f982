"""`crowdlab run` on several sources: each in a subfolder, and some at once."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from joblib import cpu_count

from crowdlab.assembly import Settings
from crowdlab.devices import device_for
from crowdlab.errors import InputError, UnfinishedError, status_of
from crowdlab.evaluation.workers import results_of
from crowdlab.outputs.folders import claimed_folder, distinct_names, latest_folder
from crowdlab.outputs.terminal import console
from crowdlab.segmentation.hosting import NetworkHost, host_process

Analysis = Callable[[str, Settings, Path, NetworkHost | None], tuple[int, str]]
"""Gives an exit status and a summary."""

_CORES_PER_WORKER = 2
_MOST_WORKERS = 8
"""Unless more are asked for: each may hold a gigabyte."""


def run_many(analyse: Analysis, locations: list[str], settings: Settings) -> int:
    """The exit status. A source that fails does not stop the others."""
    root = Path(settings["out"] or (settings["resume"] and latest_folder("batch")) or claimed_folder("batch"))
    jobs = [(location, root / name) for location, name in zip(locations, distinct_names(locations), strict=True)]
    workers = settings["workers"] or max(1, min(cpu_count() // _CORES_PER_WORKER, _MOST_WORKERS))
    shares_gpu = workers > 1 and "network" in settings["used_models"] and device_for(settings["device"]) == "cuda"
    statuses = []
    with host_process("cuda") if shares_gpu else nullcontext() as host:
        for status, text in results_of(partial(_attempt, analyse, settings, host), jobs, workers):
            console(stderr=text.startswith("crowdlab: ")).print(text)
            statuses.append(status)
    return status_of(statuses)


def _attempt(analyse: Analysis, settings: Settings, host: NetworkHost | None, job: tuple[str, Path]) -> tuple[int, str]:
    logging.basicConfig(format="crowdlab: %(message)s")  # a worker process starts without it
    try:
        return analyse(job[0], settings, job[1], host)
    except (InputError, UnfinishedError) as error:
        return 2 if isinstance(error, InputError) else 1, f"crowdlab: {error}"
    except Exception as error:
        return 1, f"crowdlab: {job[0]} failed, with {error!r}; run it by itself to see where."
