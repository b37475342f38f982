from dataclasses import replace

import numpy as np
import pytest
from footage import read_csv
from hypothesis import given
from hypothesis import strategies as st
from paths import kinds, last_of_each

import crowdlab
from crowdlab import SimulatedClip
from crowdlab.events.escape.centre import escape_centre, intersections, spread_out


def test_vertical_lines_meet_and_lines_that_meet_ahead_do_not():
    points, directions = np.array([(5.0, 9), (9, 5)]), np.array([(0.0, 1), (1, 0)])
    assert intersections(points, directions).tolist() == [[5, 5]]
    assert len(intersections(points, -directions)) == 0


@given(st.integers(0, 999), st.floats(100, 500), st.floats(100, 400))
def test_the_centre_survives_strays(seed, x, y):
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, (640, 480), (30, 2))
    directions = np.vstack([points[:22] - (x, y), rng.normal(size=(8, 2))])
    assert escape_centre(points, directions, np.array([640, 480]), 0.3) == pytest.approx((x, y), abs=3)
    assert spread_out(points - (x, y), directions)
    assert not spread_out(points - (x, y), (1, 0) + rng.normal(0, 0.15, (30, 2)))


def test_a_panic_gets_its_place(panic_run, panic_scenario):
    (event,) = (row for row in read_csv(panic_run / "events.csv") if row["kind"] == "escape_center")
    miss_px = np.array([event["x"], event["y"]], float) - SimulatedClip(panic_scenario).panic_origin_px
    assert np.linalg.norm(miss_px) < 0.05 * 600


def test_the_papers_method_finds_it_from_flow_alone(panic_scenario):
    clip = SimulatedClip(panic_scenario)
    alarm, centre = last_of_each(crowdlab.analyze(clip, method="escape"))
    assert 0 < alarm.start_s - panic_scenario.panic_s < 1.5
    assert np.linalg.norm((centre.x, centre.y) - clip.panic_origin_px) < 0.1 * 600


def test_a_crowd_that_runs_one_way_has_no_centre(panic_scenario):
    clip = SimulatedClip(replace(panic_scenario, panic_origin=(-1.5, 0.5), panic_s=2.5, duration_s=6))
    assert set(kinds(last_of_each(crowdlab.analyze(clip)))) == {"crowd_anomaly", "running"}
