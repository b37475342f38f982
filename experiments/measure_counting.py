"""Count error on Mall's test frames, 801-2000, from one run over the whole video. Also counts its alarms."""

import numpy as np
from recording import DATA_ROOT, record

import crowdlab
from crowdlab.benchmarks import mall

if __name__ == "__main__":
    results = crowdlab.analyze(mall.frames(DATA_ROOT))
    count, tracked, density, alarm = np.array(
        [(r.count, len(r.people), r.sighting.density.sum(), r.alarm) for r in results]
    ).T
    truth = mall.counts(DATA_ROOT)
    estimates = {
        "default": count,
        "tracked people alone": tracked,
        "density map alone": density,
        "baseline: mean of the training frames' labels": np.full(len(truth), truth[mall.TRAIN].mean()),
    }
    errors = {name: (estimate - truth)[mall.TEST] for name, estimate in estimates.items()}
    rows = [
        [name, f"{np.abs(e).mean():.2f}", f"{np.sqrt((e**2).mean()):.2f}", f"{e.mean():+.2f}"]
        for name, e in errors.items()
    ]
    rows.append([f"frames with a crowd alarm, of all {len(alarm):,}: {alarm.sum():.0f}", "", "", ""])
    record("counting", ["Mall, test frames", "MAE", "RMSE", "Mean error"], rows)
