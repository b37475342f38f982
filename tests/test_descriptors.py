from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from footage import Oracle

from crowdlab import Camera, Scenario
from crowdlab.assembly import pipeline_from, settings_from, stage_from
from crowdlab.descriptors.history import Lagged
from crowdlab.descriptors.pooling import crowd_top

PANIC = Scenario(duration_s=4.4, fps=10, walkers=14, standers=0, panic_s=3.0, camera=Camera(320, 240), seed=1)
CALM_S, FLEEING_S = (1.0, 3.0), (3.7, 4.4)
COLUMNS = list(stage_from(settings_from(), "descriptors").meanings)


@cache
def rows_of(scenario):
    oracle = Oracle(scenario)
    results = pipeline_from(settings_from(), detector=oracle).run(oracle.frames)
    return [(result.frame.time_s, result.features) for result in results if result.features]


def mean_of(scenario, name, span_s):
    return np.mean([row[name] for time_s, row in rows_of(scenario) if span_s[0] <= time_s <= span_s[1]])


@pytest.mark.parametrize("name", [name for name in COLUMNS if "crowding" not in name and "_level" not in name])
def test_every_column_of_motion_rises_in_a_panic(name):
    assert mean_of(PANIC, name, FLEEING_S) > 1.15 * abs(mean_of(PANIC, name, CALM_S))


@pytest.mark.parametrize("change", [{"fps": 7}, {"fps": 60}, {"camera": Camera(960, 720)}])
@pytest.mark.parametrize("name", ["energy.mean", "energy.top", "slicing.change", "convection.force"])
def test_columns_ignore_frame_rate_and_resolution(name, change):
    for span_s in (CALM_S, FLEEING_S):
        assert mean_of(replace(PANIC, **change), name, span_s) == pytest.approx(mean_of(PANIC, name, span_s), rel=0.25)


def test_an_empty_scene_is_all_zero():
    assert {value for _, row in rows_of(replace(PANIC, walkers=0, duration_s=1)) for value in row.values()} == {0}


def test_two_runners_are_not_a_crowd():
    assert crowd_top(np.array([3.0, 3.0])) == 0
    assert crowd_top(np.array([3.0, 3.0, 0.7, 0.6])) == 0.7


@pytest.mark.parametrize("fps", [2, 10, 60])
def test_lag_is_in_seconds(fps):
    lagged = Lagged()
    age_s, then_s = [lagged.exchange(index / fps, index / fps) for index in range(2 * fps + 1)][-1]
    assert 0.38 <= 2 - then_s <= 0.5
    assert age_s == pytest.approx(2 - then_s, abs=0.02)
