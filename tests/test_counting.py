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
