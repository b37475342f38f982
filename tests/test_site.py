"""Zones, lines and the ground plane."""

import json

import numpy as np
import pedpy
import pytest
from footage import read_csv
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import along, boxes_of, events_of, kinds, last_of_each, results_of

from crowdlab import Camera
from crowdlab.cli import main
from crowdlab.scene import Ground, Line, Zone
from crowdlab.storage import mot_rows

DOOR = Line("door", np.array([(300.0, 200), (300, 400)]))
DESK = Zone("desk", np.array([(400.0, 200), (600, 200), (600, 400), (400, 400)]), max_people=1)
SCENE = """\
zones: {"=a,b": {polygon: [[400, 200], [600, 200], [600, 400], [400, 400]]}}
lines: {no: [[300, 400], [300, 200]]}
ground: {pixels: [[0, 0], [800, 0], [800, 500], [0, 500]], metres: [[0, 0], [16, 0], [16, 10], [0, 10]]}
"""


def crossings(path, duration_s, **options):
    return list(results_of([path], duration_s, lines=(DOOR,), **options)[-1].readings.values())


def hovering(x, sway_px, from_s, to_s):
    return [(t, x + sway_px * (-1) ** n, 300) for n, t in enumerate(np.arange(from_s, to_s, 0.7))]


@pytest.mark.parametrize("fps", [2, 10, 30])
def test_a_crossing_has_its_time_place_and_direction(fps):
    (event,) = events_of([along((0, 100, 300), (5, 500, 300))], 5, fps=fps, lines=(DOOR,))
    assert (event.kind, event.reason) == ("line_crossing", "crossed door rightward")
    assert (event.start_s, event.x, event.y) == pytest.approx((2.5, 300, 300), rel=0.02)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        pytest.param([(0, 100, 450), (5, 500, 450)], [0, 0], id="past the end"),
        pytest.param([(0, 100, 300), (5, 500, 300), (10, 100, 300)], [1, 1], id="there and back"),
        pytest.param([(0, 200, 300), (3, 400, 300), (6, 400, 480), (9, 200, 480)], [1, 0], id="back round the end"),
        pytest.param([(0, 200, 300), *hovering(300, 18, 2, 12), (14, 450, 300)], [1, 0], id="hovers, goes on"),
        pytest.param([(0, 200, 300), *hovering(300, 18, 2, 12), (14, 150, 300)], [0, 0], id="hovers, turns back"),
        pytest.param(hovering(300, 18, 0, 12), [0, 0], id="only hovers"),
        pytest.param([(0, 100, 300), (3, 312, 300)], [1, 0], id="vanishes into the door"),
    ],
)
def test_crossings_are_of_the_segment_and_counted_once(keys, expected):
    assert crossings(along(*keys), keys[-1][0] + 1) == expected


@settings(max_examples=10)
@given(st.lists(st.integers(200, 400), min_size=1, max_size=6), st.sampled_from([100, 500]))
def test_net_crossings_are_the_change_of_side(stops, end):
    keys = [(3 * n, x, 300) for n, x in enumerate([100, *stops, 300, end])]
    rightward, leftward = crossings(along(*keys), keys[-1][0], fps=5)
    assert rightward - leftward == (end > 300)


def test_a_visit_is_one_dwell_even_along_the_edge():
    (event,) = events_of(
        [along((0, 300, 300), (2, 450, 300), *hovering(400, 10, 3, 9), (10, 450, 300), (12, 300, 300))],
        12,
        zones=(DESK,),
    )
    assert (event.kind, event.start_s, event.end_s) == (
        "dwell",
        pytest.approx(1.35, abs=0.15),
        pytest.approx(10.65, abs=0.2),
    )


def test_a_zone_counts_feet_and_flags_too_many_once():
    head_only = along((0, 500, 450), (9, 500, 450))
    results = results_of(
        [
            along((0, 450, 250), (9, 450, 250)),
            along((0, 700, 350), (3, 550, 350), (6, 550, 350), (9, 700, 350)),
            head_only,
        ],
        9,
        zones=(DESK,),
    )
    assert [results[n].readings["zone_desk"] for n in (5, 45, 85)] == [1, 2, 1]
    events = last_of_each(results)
    assert kinds(events).count("dwell") == 2
    (event,) = (event for event in events if event.kind == "overcrowding")
    assert (event.start_s, event.end_s) == pytest.approx((2, 7), abs=0.25)


@given(st.floats(15, 60), st.floats(0, 1), st.floats(0.3, 1), st.sampled_from([0, 5_000_000]))
def test_ground_undoes_a_camera(tilt_deg, across, down, offset_m):
    camera = Camera(tilt_deg=tilt_deg)
    corners_px, point_px = (
        np.array([(20.0, 470), (600, 460), (500, 200), (90, 220)]),
        np.array([640 * across, 480 * down]),
    )
    ground = Ground(corners_px, camera.ground_point(corners_px) + offset_m)
    assert ground.to_metres(point_px) - offset_m == pytest.approx(camera.ground_point(point_px), abs=0.01)


@pytest.fixture
def site_command(tmp_path):
    boxes = boxes_of([along((0, 100, 300), (10, 700, 300))], 10, 10)
    (tmp_path / "det.txt").write_text("".join(mot_rows.format_rows(*frame) for frame in boxes.items()))
    (tmp_path / "scene.yaml").write_text(SCENE)
    return ["run", f"detections={tmp_path}/det.txt", "fps=10", f"scene={tmp_path}/scene.yaml", f"out={tmp_path}/out"]


def test_a_run_writes_columns_a_summary_and_what_pedpy_loads(site_command, tmp_path):
    assert main(site_command) == 0
    row = read_csv(tmp_path / "out/frames.csv")[65]
    assert [row[key] for key in ("zone_=a,b", "line_no_rightward", "line_no_leftward")] == ["1", "1", "0"]
    assert float(row["people_per_m2_in_=a,b"]) == 1 / 16
    assert float(row["speed_m_s"]) == pytest.approx(1.2, abs=0.01)
    assert [e["reason"] for e in read_csv(tmp_path / "out/events.csv")] == [
        "crossed no rightward",
        "in zone =a,b for 3.3 s",
    ]
    assert json.loads((tmp_path / "out/summary.json").read_bytes())["zones"][0]["mean_dwell_s"] == 3.3

    data = pedpy.load_trajectory(trajectory_file=tmp_path / "out/trajectories.txt")
    assert data.frame_rate == 10
    assert pedpy.compute_individual_speed(traj_data=data, frame_step=5).speed.median() == pytest.approx(1.2, abs=0.01)
    assert data.data[["x", "y"]].iloc[0].tolist() == pytest.approx([2, 6], abs=0.05)


@pytest.mark.parametrize("fps", [2, 10, 30])
def test_missed_detections_do_not_hide_a_full_zone(fps):
    def missed_at_times(x):
        return lambda time_s: None if (round(time_s * fps) + x) % 7 == 3 else along((0, x, 300), (9, x, 300))(time_s)

    events = events_of([missed_at_times(450), missed_at_times(550)], 9, fps=fps, zones=(DESK,))
    assert [(e.start_s, e.end_s) for e in events if e.kind == "overcrowding"] == [pytest.approx((0, 9), abs=0.6)]
