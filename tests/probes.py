"""Stages for jobs in other processes, which report on those processes or misbehave in them."""

import json
import os
import signal
import time
from pathlib import Path

from crowdlab.evaluation.result import Evaluation

WORKER_ID = os.getppid()
"""Read at import, just after the job has checked that its worker lives."""
QUICK_EVAL = ["benchmark=simulated", "selector.generations=1", "selector.population=4"]


def score(data, settings, protocols, how="calmly", notes="."):
    """`how` may be `raises`, `waits` for a file named go, or kills its `self` or its `worker` the first time."""
    import cv2
    from joblib import cpu_count

    note = Path(notes, f"{how}-{settings['seed']}.json")
    is_first = not note.exists()
    limits = [cpu_count(), cv2.getNumThreads(), int(os.environ["OMP_NUM_THREADS"]), os.environ["CUDA_VISIBLE_DEVICES"]]
    note.write_text(json.dumps({"limits": limits, "node": os.environ.get("TEST_NODE"), "process": os.getpid()}))
    if how == "raises":
        raise RuntimeError("my idea is broken")
    if how in ("self", "worker") and is_first:
        os.kill(WORKER_ID if how == "worker" else os.getpid(), signal.SIGKILL)
        time.sleep(60)
    deadline_s = time.time() + 60
    while how == "waits" and not Path(notes, "go").exists() and time.time() < deadline_s:
        time.sleep(0.05)
    return Evaluation("probe", "A probe.", {"auc": 0.5}, {}, [("clip", 1, 1.0, 0.5)])


def words(notes, how):
    return [
        *("benchmark=simulated", f"config_dir={Path(__file__).parent}", "benchmark.score._target_=probes.score"),
        *(f"+benchmark.score.how={how}", f"+benchmark.score.notes='{notes}'"),
    ]


def noted(notes, name):
    return json.loads(Path(notes, f"{name}.json").read_bytes())
