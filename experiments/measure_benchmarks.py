"""The benchmarks that `crowdlab reproduce` does not cover: `measure_benchmarks.py [tracking] [boxes] [ped1] ...`."""

import sys

import numpy as np
from recording import chosen, percents, record, scored

_GIVEN = {
    "PETS09-S2L1": ("frcnn.txt", "whole", 37.4),
    "TUD-Stadtmitte": ("frcnn.txt", "whole", 53.9),
    "MOT17-02-FRCNN": ("yolox.txt", "second-half", 47.6),
    "MOT17-04-FRCNN": ("yolox.txt", "second-half", 79.4),
}
"""The detections, the protocol, and the best HOTA of the trackers in `trackers` 2.6.1."""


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


def boxes() -> None:
    rows: dict[str, list[float]] = {}
    for sequence, (detections, protocol, peer) in _GIVEN.items():
        words = f"benchmark=mot sequences={sequence} protocol={protocol} public_detections="
        result, untuned = scored(words + detections), scored(words + "det.txt")
        variants = {
            "default, final `tracks.txt`": result.scores,
            "default, causal": result.parts["causal tracks"],
            "best causal peer on each sequence (quoted)": {"hota": peer / 100},
            "baseline: frame-to-frame linking": result.baselines["frame-to-frame linking"],
            "on `det.txt`: default, final": untuned.scores,
            "on `det.txt`: baseline": untuned.baselines["frame-to-frame linking"],
        }
        for name, scores in variants.items():
            rows.setdefault(name, []).append(100 * scores["hota"])
    table = [[name, *(f"{hota:.1f}" for hota in (*cells, np.mean(cells)))] for name, cells in rows.items()]
    record("boxes", ["HOTA", *_GIVEN, "Mean"], table)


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
    results["default, without the movers columns"] = scored("benchmark=ped1 without=movers")
    keys = "auc", "eer", "balanced_accuracy"
    rows = [
        [name, *percents(r.scores, *keys), *percents(r.parts["from Test013 on"], "auc")] for name, r in results.items()
    ]
    rows += [[f"baseline: {name}", *percents(scores, *keys), ""] for name, scores in results["paper"].baselines.items()]
    record("ped1", ["Ped1, %", "AUC", "EER", "Balanced accuracy", "AUC from Test013 on"], rows)


if __name__ == "__main__":
    for measure in chosen([tracking, boxes, counting, ped1], sys.argv[1:]):
        measure()
