"""Trains the default's counting networks with three seeds, and scores them: `measure_retraining.py OUT`.

Seed 0 gives the shipped ones. Run again, it goes on where it stopped.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from recording import record, scored

from crowdlab.storage.model_files import SHIPPED_MODELS

SEEDS = (0, 1, 2)
STARTS = {"ucsd": [f"weights={SHIPPED_MODELS / 'ucsd'}", "steps=600"], "mall": []}
"""Validation chose between starting from the general network and from the one that the paper's method uses."""


def trained(benchmark: str, seed: int, out: Path) -> Path:
    if not ((model := out / f"{benchmark}-{seed}") / "network.safetensors").exists():
        words = [f"benchmark={benchmark}", f"seed={seed}", "minutes=55", f"out={model}", *STARTS[benchmark]]
        subprocess.run([sys.executable, "-m", "crowdlab", "train", *words], check=True)
    return model


def rows_of(benchmark: str, out: Path) -> list[list[object]]:
    models = [trained(benchmark, seed, out) for seed in SEEDS]
    tests = [scored(f"benchmark={benchmark}", model).scores for model in models]
    figures = {
        "validation MAE": [json.loads((model / "metrics.json").read_bytes())["mae"] for model in models],
        "test MAE": [scores["mae"] for scores in tests],
        "test mean error": [scores["mean_error"] for scores in tests],
        "test tracking accuracy, %": [100 * scores["tracking_accuracy"] for scores in tests],
    }
    return [
        [
            f"`{benchmark}`, {name}",
            *(f"{x:.2f}" for x in values),
            f"{np.mean(values):.2f} ± {np.std(values, ddof=1):.2f}",
        ]
        for name, values in figures.items()
    ]


if __name__ == "__main__":
    rows = [row for benchmark in STARTS for row in rows_of(benchmark, Path(sys.argv[1]))]
    record("retraining", ["", *(f"Seed {seed}" for seed in SEEDS), "Mean ± standard deviation"], rows)
