"""Fit the shipped anomaly model, which never sees UMN's lawn: `fit_anomaly.py OUT`."""

import sys
from pathlib import Path

from anomaly_rows import MEANINGS, training_sets

from crowdlab.training import anomaly

if __name__ == "__main__":
    model = anomaly.fit(training_sets(without_place="lawn"), MEANINGS)
    model.save(Path(sys.argv[1]) / "anomaly.safetensors")
    for rule, abnormal in enumerate(model.rules.is_abnormal):
        print("abnormal" if abnormal else "normal  ", model.rules.in_words(rule, list(model.meanings.values())))
    for name, knots in zip(model.meanings, model.rules.knots, strict=True):
        print(name, knots.round(2))
