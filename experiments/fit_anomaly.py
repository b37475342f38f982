"""Fit a shipped anomaly model, which never sees UMN's lawn: `fit_anomaly.py OUT [key=value ...]`."""

import sys
from pathlib import Path

from alarm_models import SHIPPED, fit
from recording import exact_settings

if __name__ == "__main__":
    settings = exact_settings(*(sys.argv[2:] or SHIPPED))
    model = fit(settings, without_place="lawn")
    model.save(Path(sys.argv[1]) / Path(settings["models"]["anomaly"]).name)
    print(model)
