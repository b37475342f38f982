import itertools
import threading
import time

import cv2
import numpy as np
import pytest
from footage import noise, people_at
from hypothesis import given
from hypothesis import strategies as st
from paths import along, events_of, kinds

from crowdlab import Camera, Frame, People, Scenario, SimulatedClip, analyze
from crowdlab.ahead import ahead
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.geometry.boxes import iou
from crowdlab.geometry.resizing import resized, resized_part
from crowdlab.motion.flow import DenseFlow
from crowdlab.motion.pace import Pace
from crowdlab.motion.patch_flow import PatchFlow
from crowdlab.records import Sighting
from crowdlab.scene import Line, Scene
from crowdlab.segmentation.compiled import CompiledNetwork
from crowdlab.segmentation.sheet_planner import SheetPlanner
from crowdlab.simulation.cast import Actor

FPS = 30
STANDER, WALKER = Actor(((0, -3, 14), (99, -3, 14))), Actor(((0, 0, 12), (3, 3.6, 12)))
ENTRY_FRAME = 32
NEWCOMER = Actor((((ENTRY_FRAME - 1.5) / FPS, 1, 17), (99, 1, 17)))
"""Appears just after a pass, and never moves."""


@pytest.fixture(scope="module")
def staged():
    scenario = Scenario(3, FPS, pillars=0, camera=Camera(640, 480), actors=(STANDER, WALKER, NEWCOMER), seed=5)
    frames, truths = zip(*SimulatedClip(scenario).with_truth(), strict=True)
    sheets, real = [], CompiledNetwork.maps_of_sheet
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CompiledNetwork, "maps_of_sheet", lambda *given: sheets.append(given[1].size) or real(*given))
        scene = Scene(lines=(Line("door", np.array([[420.0, 0], [420, 480]])),))
        results = list(pipeline_from(settings_from(["device=cpu"]), scene=scene).run(frames))
    return results, truths, sheets


def ids_of(actor, staged, least_iou=0.5):
    """In each frame, the id of the track on this actor, or None."""
    for result, truth in zip(*staged[:2], strict=True):
        overlaps = iou(truth.people.boxes[truth.people.ids == actor], result.people.boxes).max(axis=0, initial=0)
        yield next(iter(result.people.ids[overlaps > least_iou]), None)


def test_the_network_sees_a_small_part_of_a_third_of_the_frames(staged):
    results, _, sheets = staged
    assert len(results) / 4 < len(sheets) < len(results) / 3
    assert np.median(sheets) < 0.2 * results[0].frame.image.size


def test_people_who_stand_still_or_walk_keep_one_id_in_every_frame(staged):
    assert [len(ids) == 1 and None not in ids for ids in (set(ids_of(actor, staged)) for actor in (1, 2))] == [True] * 2


def test_someone_who_enters_between_passes_is_found_by_the_next_and_kept(staged):
    results, truths, _ = staged
    assert [len(truth.people) for truth in truths[ENTRY_FRAME - 2 : ENTRY_FRAME]] == [2, 3]
    assert len(ids := set(list(ids_of(3, staged))[ENTRY_FRAME + 1 :])) == 1
    assert None not in ids
    assert {result.count for result in results[ENTRY_FRAME + 1 :]} == {3}


def test_a_crossing_is_reported_in_one_frame_and_counted_in_all_later_ones(staged):
    results = staged[0]
    (crossed,) = [n for n, result in enumerate(results) for event in result.events if event.kind == "line_crossing"]
    assert {sum(result.readings.values()) for result in results[crossed:]} == {1}


@pytest.mark.parametrize(
    ("overrides", "command"),
    [(["exact=true"], "run"), (["blur=true"], "run"), (["benchmark=mot"], "eval"), ([], "adapt")],
)
def test_exact_runs_blurring_and_other_commands_take_no_shortcut(overrides, command, monkeypatch):
    monkeypatch.setattr(Pace, "is_due", None)
    monkeypatch.setattr(CompiledNetwork, "maps_of_sheet", None)
    monkeypatch.setattr(PatchFlow, "steady_moves_px", None)
    frames = SimulatedClip(Scenario(0.2, FPS, camera=Camera(320, 240), actors=(WALKER,)))
    assert len(list(pipeline_from(settings_from(overrides, command)).run(frames))) == 6


def test_dropping_unread_descriptors_changes_no_score(panic_scenario):
    frames = list(itertools.islice(SimulatedClip(panic_scenario), 40, 56))
    whole, lean = (pipeline_from(settings_from()) for _ in range(2))
    lean.drop_unread_descriptors()
    wanted, found = list(whole.run(frames)), list(lean.run(frames))
    assert [result.anomaly_score for result in found] == [result.anomaly_score for result in wanted]
    assert found[-1].anomaly_score > 0.2
    assert found[-1].features.keys() < wanted[-1].features.keys()


def new_pace():
    return Pace(max_gap_s=0.105, calm_gap_s=0.3, calm_people=12, jogging_speed=0.85, running_speed=1.5)


@pytest.mark.parametrize(
    ("fps", "people", "speed", "share"),
    [
        *[(7, 3, 1.2, 1 / 2), (10, 3, 0.7, 1 / 2), (10, 0, 0, 1 / 2), (30, 3, 0.7, 1 / 3), (30, 3, 3, 1 / 3)],
        *[(7, 3, 1.8, 1), (10, 3, 1.0, 1), (10, 13, 0.7, 1), (5, 3, 0.7, 1)],
    ],
)
def test_slow_footage_is_thinned_only_while_a_few_people_walk(fps, people, speed, share):
    pace, looks = new_pace(), 0
    for frame in (Frame(n + 1, n / fps, np.zeros((8, 8, 3), np.uint8)) for n in range(60)):
        if pace.is_due(frame):
            looks += 1
            pace.note(frame, Sighting(people_at(*((100 * speed * frame.time_s, 200 * n) for n in range(people)))))
    assert looks / 60 == pytest.approx(share, abs=0.02)


@given(st.floats(0.005, 0.3))
def test_at_any_rate_looks_are_no_farther_apart_than_the_gap_or_one_frame(step_s):
    pace, image = new_pace(), np.zeros((8, 8, 3), np.uint8)
    looked_s = [time_s for time_s in np.arange(1, 41) * step_s if pace.is_due(Frame(1, time_s, image))]
    assert looked_s[0] == step_s
    assert 0.105 - step_s - 1e-9 < np.diff(looked_s).max() <= max(0.105, step_s) + 1e-9


def test_a_cut_is_looked_at_straight_away():
    pace, images = new_pace(), [np.full((8, 8, 3), level, np.uint8) for level in (0, 0, 200, 200)]
    assert [pace.is_due(Frame(n, n / 100, image)) for n, image in enumerate(images)] == [True, False, True, False]


def test_a_silhouette_is_carried_with_its_person():
    logits = np.full((50, 50), -5, np.float32)
    logits[10:35, 20:30] = 5
    person = People(people_at((100, 140)).boxes, [0.9], [7], [[2.0, 0.0]])
    sighting, moved = new_pace().carry(Frame(2, 0, np.zeros((200, 200, 3))), 0.06, Sighting(person, logits), person)
    assert moved.boxes == pytest.approx(person.boxes + (12, 0, 12, 0))
    assert ((sighting.mask_logits > 0) == (np.roll(logits, 3, axis=1) > 0)).all()


_PATCH = st.tuples(st.integers(0, 30), st.integers(0, 30), st.integers(1, 25), st.integers(1, 12))


@given(st.lists(st.lists(_PATCH, min_size=1, max_size=12), min_size=1, max_size=5))
def test_every_patch_lies_whole_on_its_sheet(series):
    planner, picture = SheetPlanner(), np.arange(60 * 60, dtype=np.float32).reshape(60, 60)
    for patches in series:
        sheet = planner.plan(np.array([(x, y, x + width, y + height) for x, y, width, height in patches]))
        laid = sheet.cut_from(picture, 1)
        assert (len(laid) % 2, laid.shape[1] % 2) == (0, 0)
        assert all(np.array_equal(laid[there], picture[here]) for here, there in sheet.spans(1))


@pytest.mark.parametrize("size_px", [(96, 64), (150, 130), (400, 260)])
def test_a_part_is_resized_as_the_whole_would_be(size_px):
    frame, span = Frame(1, 0, noise(1, (200, 320, 3))[0]), np.s_[16:64, 32:96]
    assert cv2.absdiff(resized_part(frame, size_px, *span), resized(frame, size_px)[span]).max() <= 8


@pytest.mark.parametrize("shake_px", [0, 2])
def test_flow_around_people_is_that_of_the_whole_picture(shake_px):
    scenery, coat = (cv2.GaussianBlur(texture, (0, 0), 1.0) for texture in noise(2, (243, 325)))
    earlier, later = scenery.copy(), scenery.copy()
    earlier[200:236, 290:306], later[200:236, 294:310] = coat[:36, :16], coat[:36, :16]
    later, inside = np.roll(later, shake_px, axis=1), np.s_[204:232, 298:308]
    found = PatchFlow().steady_moves_px(earlier=earlier, later=later, boxes=np.array([[279.0, 189, 321, 247]]))
    wanted = DenseFlow().steady_moves_px(earlier=earlier, later=later)
    assert wanted[inside][..., 0].mean() > 2
    assert found[inside].mean(axis=(0, 1)) == pytest.approx(wanted[inside].mean(axis=(0, 1)), abs=0.5)
    assert found[:150].any() == bool(shake_px)


def test_working_ahead_keeps_the_order_and_raises_an_error_in_its_turn():
    def counting():
        yield from range(1, 40)
        raise OSError("disk")

    found = []
    with pytest.raises(OSError, match="disk"):
        found.extend(ahead(counting(), lambda item: 1))
    assert found == list(range(1, 40))


@pytest.mark.parametrize(("size_bytes", "most"), [(1, 17), (10**9, 2)])
def test_working_ahead_is_bounded(size_bytes, most):
    numbers = itertools.count(1)
    next(items := ahead(numbers, lambda item: size_bytes))
    time.sleep(0.05)
    items.close()
    assert next(numbers) - 1 <= most


def test_an_abandoned_analysis_leaves_no_thread():
    before = set(threading.enumerate())
    results = analyze(SimulatedClip(Scenario(camera=Camera(160, 120))), method="escape")
    next(results)
    started = set(threading.enumerate()) - before
    assert len(started) == 2
    results.close()
    for thread in started:
        thread.join(10)
    assert not any(thread.is_alive() for thread in started)


def test_a_track_that_passes_to_someone_farther_is_no_runner():
    def seen(x, height_px):
        keys = (0, 0, 400, 170), (2, 400, 400, 170), (2.3, 200 + x / 2, 400, 170), (2.6, x, 230 + height_px, height_px)
        return kinds(events_of([along(*keys, (3, *keys[-1][1:]))], 3, "watchers.squatting=null"))

    assert (seen(610, 170), seen(580, 110)) == (["running"], [])


def test_a_count_by_density_alone_takes_no_patches(monkeypatch):
    monkeypatch.delattr(CompiledNetwork, "maps_of_sheet")
    clip = SimulatedClip(Scenario(0.5, 10, pillars=0, actors=(WALKER,)))
    assert len(list(analyze(clip, counter={"density_alone": True}))) == 5
    with pytest.raises(AttributeError):
        list(analyze(clip))
