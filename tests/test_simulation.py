from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.simulation.crowd import Crowd

SMALL = Scenario(duration_s=1.1, fps=2, walkers=25, camera=Camera(320, 240))


def film(scenario):
    return list(SimulatedClip(scenario).with_truth())


@given(st.floats(-10, 10), st.floats(3, 40), st.floats(5, 60))
def test_ground_point_undoes_projection(x, y, tilt_deg):
    camera = Camera(tilt_deg=tilt_deg)
    assert camera.ground_point(camera.project(np.array([x, y, 0]))[0]) == pytest.approx([x, y], abs=1e-6)


def test_a_seed_fixes_the_pixels_and_frame_rate_does_not_change_the_motion():
    (frame, truth), (same_frame, _) = film(SMALL)[1], film(SMALL)[1]
    assert np.array_equal(frame.image, same_frame.image)
    assert np.array_equal(truth.people.boxes, film(replace(SMALL, fps=10))[5][1].people.boxes)
    assert not np.array_equal(frame.image, film(replace(SMALL, seed=1))[1][0].image)


def test_truth_matches_the_pixels_with_perspective_and_occlusion():
    _, truth = film(SMALL)[0]
    for person_id, box, share in zip(truth.people.ids, truth.people.boxes, truth.visible_share, strict=True):
        if share > 0.99:
            rows, columns = np.nonzero(truth.id_map == person_id)
            assert [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1] == pytest.approx(box, abs=2)
    assert truth.visible_share.min() < 0.7 < truth.visible_share.max()
    assert np.corrcoef(truth.people.feet_px[:, 1], truth.people.heights_px)[0, 1] > 0.8


def test_people_walk_stand_run_and_then_flee_the_origin():
    scenario = Scenario(walkers=5, standers=1, runners=1, panic_s=3.0)
    crowd = Crowd(scenario)
    crowd.advance_to(0.5)
    *walking, standing, running = np.linalg.norm(crowd.velocity_m_s, axis=1)
    assert standing == 0 < 0.8 < np.median(walking) < 1.6 < 2.5 < running
    crowd.advance_to(5.0)
    away = crowd.position_m - scenario.camera.floor_point(np.array(scenario.panic_origin))
    assert ((crowd.velocity_m_s * away).sum(axis=1) / np.linalg.norm(away, axis=1)).min() > 2.5
