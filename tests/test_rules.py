"""Running, loitering, squatting and intrusion, on paths with known answers."""

from dataclasses import replace

import numpy as np
import pytest
from paths import along, boxes_of, events_of, kinds, last_of_each

import crowdlab
from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.benchmarks import mot
from crowdlab.evaluation.following import Known, events_in
from crowdlab.evaluation.rules import events_of_tracks
from crowdlab.evaluation.running import evaluate
from crowdlab.records import Frame, People, Sighting
from crowdlab.scene import Ground, Scene, Zone
from crowdlab.simulation.cast import Actor

DESK = Zone("desk", np.array([(400.0, 200), (600, 200), (600, 400), (400, 400)]), restricted=True)
SQUAT = (
    (0, 100, 300),
    (2, 250, 300),
    (3, 250, 300),
    (3.7, 250, 300, 55),
    (7, 250, 300, 55),
    (7.7, 250, 300),
    (9, 350, 300),
)
RUNNER = SimulatedClip(
    Scenario(3, 10, actors=(Actor(((0, -9, 13), (3.5, 7, 13))),), pillars=0, camera=Camera(480, 360))
)


def pacing(duration_s, beat_px=300, y=300):
    return along(*((t, 100 + beat_px * (n % 2), y) for n, t in enumerate(np.arange(0, duration_s + 1, beat_px / 70))))


EPISODES = {
    "running": (along((0, 0, 300), (2, 150, 300), (5, 900, 300), (7, 1050, 300)), 7, 2, 5),
    "squatting": (along(*SQUAT), 9, 3, 7.3),
    "intrusion": (along((0, 200, 300), (8, 800, 300)), 8, 8 / 3, 5.5),
    "loitering": (pacing(40), 38, 30, 37),
}


@pytest.mark.parametrize("kind", EPISODES)
def test_one_episode_is_one_event_at_any_frame_rate(kind):
    path, duration_s, start_s, end_s = EPISODES[kind]
    slow, fast = (
        [e for e in events_of([path], duration_s, fps=fps, zones=(DESK,) * (kind == "intrusion")) if not e.is_routine]
        for fps in (10, 30)
    )
    assert kinds(slow) == kinds(fast) == [kind]
    assert (slow[0].start_s, slow[0].end_s) == pytest.approx((start_s, end_s), abs=0.5)
    assert (fast[0].start_s, fast[0].end_s) == pytest.approx((slow[0].start_s, slow[0].end_s), abs=0.25)


@pytest.mark.parametrize(
    ("path", "duration_s"),
    [
        pytest.param(along((0, 0, 300), (6, 900, 300)), 6, id="a brisk walk"),
        pytest.param(along((0, 0, 300), (70, 900, 300)), 70, id="a slow crossing"),
        pytest.param(along((0, 100, 300), (55, 100, 300)), 55, id="a short wait"),
        pytest.param(along((0, 0, 300), (18, 900, 300), (36, 0, 300)), 36, id="there and back"),
        pytest.param(along((0, 100, 300), (2, 100, 300), (2.5, 100, 255, 55), (6, 100, 255, 55)), 6, id="legs hidden"),
        pytest.param(along((0, 100, 400, 150), (5, 100, 200, 70), (8, 100, 200, 70)), 8, id="walking away"),
        pytest.param(
            along((0, 100, 300), (2, 100, 300), (3, 100, 345, 105), (6, 100, 345, 105)), 6, id="a step forward"
        ),
        pytest.param(along((0, 500, 300), (3, 560, 350), (6, 700, 350)), 6, id="staff leaving"),
    ],
)
def test_near_misses_raise_nothing(path, duration_s):
    zones = (DESK,) * bool(path(0)[0] > 400)
    assert [e for e in events_of([path], duration_s, jitter_px=1.5, zones=zones) if not e.is_routine] == []


def test_a_stay_outlasts_a_broken_track_and_ends_on_leaving():
    before, after = along((0, 100, 300), (30, 100, 300)), along((34, 110, 300), (66, 110, 300), (76, 900, 300))
    (event,) = events_of([before, after], 76, fps=5)
    assert (event.kind, event.start_s) == ("loitering", pytest.approx(60, abs=1.1))
    assert 66 < event.end_s < 72


@pytest.mark.parametrize(("x", "start_s", "expected"), [(590, 2, 1), (500, 2, 0), (590, 0, 0)])
def test_walking_into_the_picture_is_entering(x, start_s, expected):
    boxes, image = boxes_of([along((start_s, x, 300), (4, 450, 300))], 4, 10), np.zeros((480, 600, 3), np.uint8)
    frames = (Frame(n, (n - 1) / 10, image) for n in boxes)
    events = events_in(frames, settings_from(), scene=Scene(zones=(DESK,)), detector=Known(boxes))
    assert kinds(events).count("intrusion") == expected


@pytest.mark.parametrize(
    ("kind", "hidden_s"), [("intrusion", (3, 5.2)), ("squatting", (4.9, 6.9)), ("loitering", (32, 33.6))]
)
def test_time_out_of_sight_does_not_split_an_episode(kind, hidden_s):
    path, duration_s, *_ = EPISODES[kind]
    path = along((0, 300, 300), (2, 500, 300), (8, 500, 300)) if kind == "intrusion" else path
    events = events_of(
        [lambda time_s: None if hidden_s[0] < time_s < hidden_s[1] else path(time_s)],
        duration_s,
        zones=(DESK,) * (kind == "intrusion"),
    )
    assert [event.kind for event in events if not event.is_routine] == [kind]


@pytest.mark.parametrize("method", ["default", "trajectory"])
@pytest.mark.parametrize("start_x", [300, 308, 316])
def test_a_dash_through_a_narrow_zone_is_an_intrusion(method, start_x):
    strip = replace(
        DESK, polygon=DESK.polygon * ((0.1, 1) if method == "default" else 1) + (360 * (method == "default"), 0)
    )
    events = events_of([along((0, start_x, 300), (2, start_x + 500, 300))], 2, f"method={method}", zones=(strip,))
    assert kinds(events).count("intrusion") == 1


def test_two_dashes_are_two_events():
    path = along((0, 0, 300), (2, 500, 300), (7, 800, 300), (9, 1300, 300))
    assert kinds(events_of([path], 9)) == ["running"] * 2


def test_with_ground_speed_is_in_metres():
    corners = np.array([(0.0, 0), (1000, 0), (1000, 500), (0, 500)])
    path = along((0, 0, 300), (4, 400, 300))
    assert events_of([path], 4, ground=Ground(corners, corners / 100)) == []
    (event,) = events_of([path], 4, jitter_px=0, ground=Ground(corners, corners / 25))
    assert event.reason in ("moving at 4.0 m/s", "moving at 4.1 m/s")


def test_a_rule_can_be_turned_off_or_changed():
    path, duration_s, *_ = EPISODES["running"]
    assert events_of([path], duration_s, "watchers.running=null") == []
    assert "running" not in kinds(
        last_of_each(crowdlab.analyze(RUNNER, method="trajectory", watchers={"running": None}))
    )
    assert "running" in kinds(last_of_each(crowdlab.analyze(RUNNER, method="trajectory")))
    assert events_of([path], duration_s, "watchers.running.min_speed=3") == []


@pytest.mark.parametrize(
    ("path", "duration_s", "expected"),
    [
        (along((0, 0, 300), (4, 640, 300)), 4, ["running"]),
        (along((0, 0, 300), (4, 560, 300)), 4, []),
        (along(*SQUAT), 9, ["squatting"]),
        (pacing(36, y=200), 36, ["loitering"]),
        (along((0, 100, 300), (62, 130, 300)), 59, []),
        (along((0, 100, 300), (62, 130, 300)), 62, ["loitering"]),
    ],
)
def test_the_papers_rules_in_pixels(path, duration_s, expected):
    assert kinds(events_of([path], duration_s, "method=trajectory", jitter_px=0)) == expected


def test_the_paper_gives_a_person_one_label_at_a_time():
    wide = replace(DESK, polygon=DESK.polygon * (3, 1) - (1000, 0))
    events = events_of([along((0, 0, 300), (3.5, 700, 300))], 3.5, "method=trajectory", jitter_px=0, zones=(wide,))
    assert [e.kind for e in events if not e.is_routine] == ["intrusion"]


@pytest.mark.parametrize("method", ["default", "trajectory"])
def test_a_runner_and_a_squatter_are_found_from_pixels(method):
    actors = (
        Actor(((1, -7, 13), (4.5, 7, 13))),
        Actor(((0, -6, 10), (3, -2, 10), (7, -2, 10)), squat_s=(4, 8)),
        Actor(((0, 7, 18), (7, -1, 18))),
    )
    clip = SimulatedClip(Scenario(6.5, 10, actors=actors, pillars=0, camera=Camera(480, 360)))
    assert kinds(e for e in last_of_each(crowdlab.analyze(clip, method=method)) if e.track_id) == [
        "running",
        "squatting",
    ]


def test_a_trail_stays_with_its_person_when_tracks_change_places():
    image = np.zeros((200, 200, 3), np.uint8)
    image[:, :100], image[:, 100:] = (0, 0, 255), (255, 255, 0)
    trails = pipeline_from(settings_from(["method=trajectory"]), scene=Scene()).trails
    for index in range(60):
        people = People(
            np.array([(50, 50, 90, 150), (110, 50, 150, 150)]), np.ones(2), (1, 2) if index < 40 else (2, 1)
        )
        trails.extend(Frame(index + 1, index / 10, image), Sighting(people), people)
    assert [(trail.track_id, trail.box[0]) for trail in trails.live] == [(2, 50), (1, 110)]


def test_weizmann_runs_are_told_from_walks(real_root):
    settings = settings_from(["benchmark=weizmann", "method=default", f"data_root={real_root}"], "eval")
    assert evaluate(settings).scores["accuracy"] >= 0.9


def test_true_tracks_of_pets_neither_run_nor_squat(real_root):
    (pets,) = mot.load(real_root / "mot", ["PETS09-S2L1"])
    assert set(kinds(events_of_tracks(pets.truth, pets.frames, pets.fps, settings_from()))) <= {"loitering"}


def test_caviar_is_read_and_scored(tmp_path):
    person = '<object id="0"><box h="50" w="20" xc="{}" yc="99"/><movement>{}</movement></object>'
    (tmp_path / "caviar").mkdir()
    for name, step_px, label in (("wk1gt", 1, "walking"), ("fra1gt", 6, "running"), ("fra2gt", 1, "running")):
        frames = (
            f'<frame number="{n}"><objectlist>{person.format(n * step_px, label)}</objectlist></frame>'
            for n in range(50)
        )
        (tmp_path / f"caviar/{name}.xml").write_text(f"<dataset>{''.join(frames)}</dataset>")
    evaluation = evaluate(settings_from(["benchmark=caviar", f"data_root={tmp_path}"], "eval"))
    assert [evaluation.scores[key] for key in ("recall", "false_positive_rate")] == [0.5, 0]
    assert len(evaluation.predictions) == 150
