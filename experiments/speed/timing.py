"""Times whole processes, so that nothing is carried from one measurement to the next."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter, sleep, time

STREAM = Path(__file__).with_name("stream.py")


@dataclass
class Timing:
    seconds: float
    peak_mb: float
    facts: dict = field(default_factory=dict)
    """What the process reported: `frames`, and perhaps `first_s`, `steady_fps` and `stage_seconds`."""

    @property
    def fps(self) -> float:
        return self.facts["frames"] / self.seconds


def timed(*command: object, **environment: str) -> Timing:
    """A last line of JSON gives the facts. Needs Linux, for the peak memory."""
    with TemporaryFile("w+") as output:
        start_s, since = perf_counter(), {"STARTED_AT": str(time())}
        process = subprocess.Popen(
            map(str, command), stdout=output, stderr=output, env=os.environ | environment | since
        )
        with ThreadPoolExecutor(1) as pool:
            peak_mb = pool.submit(_peak_mb, process.pid)
            status = process.wait()
            seconds = perf_counter() - start_s
        output.seek(0)
        lines = output.read().splitlines()
    if status:
        raise SystemExit("\n".join([f"{command} failed:", *lines]))
    return Timing(seconds, peak_mb.result(), json.loads(lines[-1]) if lines and lines[-1][:1] == "{" else {})


def _peak_mb(process_id: int) -> float:
    """Read while it runs, since the figure that `wait4` gives is never below this process's own."""
    peak_kb = 0
    with suppress(OSError):
        while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text()):
            peak_kb = int(found[1])
            sleep(0.05)
    return peak_kb / 1024


def command(*words: object) -> Timing:
    """`crowdlab run`. Its facts are those of `run.json`, with the frames of all its sources and the mean count."""
    with TemporaryDirectory() as out:
        timing = timed(sys.executable, "-m", "crowdlab", "run", *words, f"out={out}")
        records = [json.loads(path.read_text(encoding="utf-8")) for path in Path(out).rglob("run.json")]
        rows = next(Path(out).rglob("frames.csv")).read_text(encoding="utf-8").splitlines()[1:]
    people = sum(float(row.split(",")[2]) for row in rows) / len(rows)
    timing.facts = records[0] | {"frames": sum(record["frames"] for record in records), "people": people}
    return timing


def python(video: Path) -> Timing:
    return timed(sys.executable, STREAM, "crowdlab", video)


def decoding(video: Path) -> Timing:
    return timed(sys.executable, STREAM, "decoding", video)


def in_turns(jobs: dict[str, Callable[[], Timing]], repeats: int) -> dict[str, list[Timing]]:
    """Taking turns spreads any slow spell of the machine over them all."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(repeats)]
    return {name: [timings[name] for timings in rounds] for name in jobs}


def median_of(timings: list[Timing], name: str) -> float:
    return median(timing.facts[name] if name in timing.facts else getattr(timing, name) for timing in timings)
