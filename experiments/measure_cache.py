"""Times `crowdlab eval` from an empty cache, and again with a new seed. Use an idle machine."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from recording import DATA_ROOT, record
from speed.timing import timed

JOBS = (
    *("benchmark=ucsd", "benchmark=mall method=paper", "benchmark=mot"),
    *("benchmark=umn", "benchmark=umn method=paper", "benchmark=med", "benchmark=med method=paper"),
)


def row(job: str) -> list[str]:
    with TemporaryDirectory() as folder:

        def run(name: str, *more: str) -> tuple[float, dict]:
            words = "eval", *job.split(), *more, f"data_root={DATA_ROOT}", f"out={folder}/{name}"
            timing = timed(sys.executable, "-m", "crowdlab", *words, CROWDLAB_CACHE=f"{folder}/cache")
            return timing.seconds, json.loads(Path(folder, name, "metrics.json").read_bytes())

        (cold_s, cold), (seed_s, _), (_, warm) = run("cold"), run("seed", "seed=1"), run("warm")
        if warm != cold:
            raise SystemExit(f"{job} gives other figures from the cache.")
        print(job, {name: round(value, 4) for name, value in cold.items() if isinstance(value, float)}, flush=True)
        size_gb = sum(path.stat().st_size for path in Path(folder, "cache").rglob("*.npz")) / 1e9
    return [f"`{job}`", f"{cold_s:.0f} s", f"{seed_s:.1f} s", f"{cold_s / seed_s:.0f}x", f"{size_gb:.1f} GB"]


if __name__ == "__main__":
    record("cache", ["Job", "Cold", "New seed", "Ratio; the target is 5x", "Kept"], list(map(row, JOBS)), "sweeps.md")
