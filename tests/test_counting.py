from dataclasses import replace

import numpy as np
import pytest
from footage import people_at

from crowdlab import Frame
from crowdlab.assembly import settings_from, stage_from
from crowdlab.records import Sighting

FRAME = Frame(1, 0, np.zeros((400, 400, 3), np.uint8))
TRACKED = people_at((42, 134))  # its head is in cell (10, 10)


@pytest.mark.parametrize(
    ("own_density", "other_density", "on_a_body", "count"),
    [(1, 0.8, True, 1), (1, 30, True, 31), (0.2, 30, True, 31), (1, 30, False, 1)],
)
def test_density_adds_the_untracked_of_a_crowd(own_density, other_density, on_a_body, count):
    density, logits = np.zeros((100, 100), np.float32), np.full((100, 100), 5, np.float32)
    density[10, 10], density[70, 70] = own_density, other_density
    logits[60:] = 5 if on_a_body else -9
    counter = stage_from(settings_from(), "counter")
    assert counter.count(FRAME, Sighting(TRACKED, logits, density), TRACKED) == pytest.approx(count, abs=0.01)


@pytest.mark.parametrize("fps", [2, 10])
def test_a_fitted_benchmarks_count_follows_a_step_in_seconds(fps):
    counter, logits = stage_from(settings_from(["benchmark=mall"], "eval"), "counter"), np.zeros((1, 1))
    counts = [
        counter.count(replace(FRAME, time_s=n / fps), Sighting(TRACKED, logits, logits + 10 + 10 * (n > 0)), TRACKED)
        for n in range(fps + 1)
    ]
    assert (counts[0], counts[-1]) == pytest.approx((10, 20 - 10 * np.exp(-1 / counter.smoothing_s)))
