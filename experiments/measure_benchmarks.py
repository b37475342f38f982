"""The benchmarks that `crowdlab reproduce` does not cover: `measure_benchmarks.py [tracking] [counting] [ped1]`."""

import sys

from recording import record

from crowdlab.assembly import settings_from
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.running import evaluate


def scored(words: str) -> Evaluation:
    return evaluate(settings_from(words.split(), "eval"))


def percents(scores: dict[str, float], *keys: str) -> list[str]:
    return [f"{100 * scores[key]:.1f}" for key in keys]


def tracking() -> None:
    rows: dict[str, list[str]] = {}
    for sequence in (sequences := ("PETS09-S2L1", "TUD-Stadtmitte")):
        default, *others = (
            scored(f"benchmark=mot sequences={sequence} {change}")
            for change in ("", "verifier=none", "method=paper", "method=paper verifier=none", "tracker=paper")
        )
        names = "default, no verification", "paper", "paper, no verification", "default with the paper's tracker"
        variants = {"default, final `tracks.txt`": default.scores, "default, causal": default.parts["causal tracks"]}
        variants |= {name: other.scores for name, other in zip(names, others, strict=True)}
        for name, scores in (variants | {"baseline: foreground blobs": default.baselines["foreground blobs"]}).items():
            rows.setdefault(name, []).append(" / ".join(percents(scores, "hota", "idf1", "mota")))
    record("tracking", ["HOTA / IDF1 / MOTA", *sequences], [[name, *cells] for name, cells in rows.items()])


def counting() -> None:
    result, keys = scored("benchmark=mall fitted=false"), ("mae", "rmse", "mean_error")
    rows = {
        "default, network not fitted to Mall": result.scores,
        "baseline: training mean": result.baselines["training mean"],
    }
    table = [[name, *(f"{scores[key]:.2f}" for key in keys)] for name, scores in rows.items()]
    record("counting", ["Mall, test frames", "MAE", "RMSE", "Mean error"], table)


def ped1() -> None:
    results = {method: scored(f"benchmark=ped1 method={method}") for method in ("paper", "default")}
    keys = "auc", "eer", "balanced_accuracy"
    rows = [
        [name, *percents(r.scores, *keys), *percents(r.parts["from Test013 on"], "auc")] for name, r in results.items()
    ]
    rows += [[f"baseline: {name}", *percents(scores, *keys), ""] for name, scores in results["paper"].baselines.items()]
    record("ped1", ["Ped1, %", "AUC", "EER", "Balanced accuracy", "AUC from Test013 on"], rows)


if __name__ == "__main__":
    for measure in (tracking, counting, ped1):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            measure()
