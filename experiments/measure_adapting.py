"""Adapts without labels, then scores against the real ones: `measure_adapting.py OUT [mall] [pets]`."""

import shutil
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from recording import DATA_ROOT, chosen, percents, record, scored


def adapted(source: Path, model: Path, *words: str) -> str:
    """The minutes that the whole command took."""
    start_s = perf_counter()
    subprocess.run([sys.executable, "-m", "crowdlab", "adapt", source, f"out={model}", *words], check=True)
    return f"{(perf_counter() - start_s) / 60:.1f}"


def mall(out: Path) -> None:
    (frames := out / "mall-training-frames").mkdir(parents=True, exist_ok=True)
    for path in sorted((DATA_ROOT / "mall").rglob("seq_*.jpg"))[:800]:
        shutil.copy(path, frames)
    minutes = adapted(frames, model := out / "mall", "fps=2")
    scores = scored("benchmark=mall fitted=false", model).scores
    cells = [f"{scores[key]:.2f}" for key in ("mae", "rmse", "mean_error")]
    record("adapt_mall", ["Mall, test frames", "MAE", "RMSE", "Mean error", "Minutes"], [["adapted", *cells, minutes]])


def pets(out: Path) -> None:
    minutes = adapted(DATA_ROOT / "mot/MOT15/train/PETS09-S2L1", model := out / "pets")
    cells = percents(scored("benchmark=mot sequences=PETS09-S2L1", model).scores, "hota", "idf1", "mota")
    record("adapt_pets", ["PETS09-S2L1", "HOTA", "IDF1", "MOTA", "Minutes"], [["adapted", *cells, minutes]])


if __name__ == "__main__":
    for measure in chosen([mall, pets], sys.argv[2:]):
        measure(Path(sys.argv[1]))
