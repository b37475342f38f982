import numpy as np
import pytest
from footage import blind_frame, people_at
from hypothesis import given
from hypothesis import strategies as st

from crowdlab import Frame, People
from crowdlab.assembly import settings_from, stage_from
from crowdlab.metrics.tracking import identity_scores

SETTINGS = settings_from()


def track(people_of, fps, seconds):
    tracker = stage_from(SETTINGS, "tracker")
    return [tracker.update(blind_frame(i, fps), people_of(i / fps)) for i in range(round(seconds * fps))]


@pytest.mark.parametrize("fps", [2, 7, 25, 60])
def test_crossing_walkers_keep_their_ids_and_speeds(fps):
    results = track(lambda t: people_at((80 * t, 200), (400 - 80 * t, 210)), fps, 5)
    assert all(people.ids.tolist() == [1, 2] for people in results)
    assert results[-1].velocities == pytest.approx(np.array([[0.8, 0], [-0.8, 0]]), abs=0.02)


@pytest.mark.parametrize("fps", [2, 30])
@pytest.mark.parametrize(("hidden_s", "last_id"), [(1.0, 1), (6.0, 2)])
def test_memory_is_in_seconds(fps, hidden_s, last_id):
    results = track(lambda t: People.nobody() if 2 <= t < 2 + hidden_s else people_at((50 * t, 200)), fps, 10)
    assert results[-1].ids.tolist() == [last_id]


def test_weak_candidates_continue_tracks_but_start_none():
    results = track(lambda t: people_at((0, 200)) if t < 1 else people_at((0, 200), (300, 200), score=0.2), 10, 2)
    assert results[-1].ids.tolist() == [1]


def test_clothes_decide_when_position_cannot():
    def frame(index, red_x, blue_x):
        image = np.zeros((120, 200, 3), np.uint8)
        image[:, red_x - 10 : red_x + 10, 2] = image[:, blue_x - 10 : blue_x + 10, 0] = 255
        return Frame(index + 1, index / 2, image)

    tracker = stage_from(SETTINGS, "tracker")
    tracker.update(frame(0, 85, 115), people_at((85, 110), (115, 110)))
    swapped = tracker.update(frame(1, 115, 85), people_at((85, 110), (115, 110)))
    assert swapped.feet_px[swapped.ids == 1, 0] > 100


@given(st.integers(0, 2**32 - 1))
def test_ids_are_unique_in_each_frame(seed):
    rng = np.random.default_rng(seed)
    for people in track(lambda _: people_at(*rng.uniform(0, 300, (rng.integers(8), 2))), 5, 2):
        assert len(set(people.ids)) == len(people)
        assert np.isfinite(people.boxes).all()


def test_smoothing_fills_gaps_drops_flickers_and_skips_lost_frames():
    numbers = np.delete(np.arange(1, 41), 19)
    steady = [[n, 1, 5 * n, 0, 5 * n + 40, 100, 0.9] for n in numbers if not 15 < n < 25]
    table = stage_from(SETTINGS, "smoother").smooth(np.array([*steady, [3, 2, 0, 0, 9, 9, 1]]), numbers, numbers / 10)
    assert table[:, 0].tolist() == numbers.tolist()
    assert table[:, 2] == pytest.approx(5 * numbers, abs=1e-3)


def test_smoothing_reduces_jitter():
    numbers = np.arange(1, 101)
    table = np.column_stack([numbers, np.tile([1, 0, 0, 40, 100, 0.9], (100, 1))])
    table[:, [2, 4]] += np.random.default_rng(0).normal(0, 3, (100, 1))
    assert stage_from(SETTINGS, "smoother").smooth(table, numbers, numbers / 25)[:, 2].std() < 1.5


def test_hota_of_solved_cases():
    def one(person_id):
        return People(np.array([[0, 0, 10, 10]]), [1], [person_id])

    truth = {n: one(1) for n in range(4)}
    assert identity_scores([(truth, truth)])["hota"] == 1
    assert identity_scores([(truth, {n: one(n // 2) for n in range(4)})])["hota"] == pytest.approx(0.5**0.5)
    assert identity_scores([(truth, {0: one(7), 1: one(7)})])["hota"] == pytest.approx(0.5)
    assert identity_scores([(truth, {})])["hota"] == 0
