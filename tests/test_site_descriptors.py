"""Crowding, the past, and movers: the columns that a model of one site reads."""

import cv2
import numpy as np
import pytest
from footage import people_at
from hypothesis import given
from hypothesis import strategies as st

from crowdlab.descriptors.crowding import Crowding
from crowdlab.descriptors.movers import Movers
from crowdlab.descriptors.past import Past
from crowdlab.geometry.particles import GRID
from crowdlab.motion.views import CrowdView
from crowdlab.records import Frame, People

SCENERY, CART = (
    cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, shape, np.uint8), (0, 0), 1.5)
    for shape in ((240, 320, 3), (36, 48, 3))
)


def view_of(time_s, people=None, speeds=0.0, image=SCENERY):
    people = People.nobody() if people is None else people
    grid, logits = (len(people), *GRID), np.full(image.shape[:2], -5, np.float32)
    for x1, y1, x2, y2 in people.boxes.astype(int):
        logits[y1:y2, x1:x2] = 5
    velocities = np.reshape(speeds, (-1, 1, 1, 1)) * np.ones((*grid, 1)) * (1, 0)
    grids = np.ones(grid, bool), np.zeros(grid, np.uint8), velocities, np.ones(len(people)), logits
    return CrowdView(*grids, frame=Frame(1, time_s, image), recent=((time_s, people),), find_moves_px=None)


def row_of(step_px):
    return people_at(*((30 + step_px * n, 200) for n in range(4)))


def test_a_huddle_is_packed_and_jostles_only_when_its_people_go_different_ways():
    apart, marching, fighting = (
        Crowding().describe(view_of(0, row_of(step_px), speeds))
        for step_px, speeds in ((85, [1, -1, 1, -1]), (30, [1, 1, 1, 1]), (30, [1, -1, 1, -1]))
    )
    assert all(marching[name] > 1.3 * apart[name] for name in ("crowding.tightest", "crowding.neighbours"))
    assert fighting["crowding.jostle"] > 2 * apart["crowding.jostle"] > marching["crowding.jostle"] == 0


def test_turnover_is_the_change_on_silhouettes_alone():
    def turnover(place):
        crowding, changed = Crowding(), SCENERY.copy()
        changed[place] = 0
        crowding.describe(view_of(0, row_of(30)))
        return crowding.describe(view_of(0.1, row_of(30), image=changed))["crowding.turnover"]

    assert turnover(np.s_[:, 200:]) == 0 < 0.5 < turnover(np.s_[:, :200])


def test_an_exodus_fades():
    crowding = Crowding()
    full, left, later = (
        crowding.describe(v)["crowding.exodus"] for v in (view_of(0, row_of(30)), view_of(0.1), view_of(60))
    )
    assert (full, left, later) == pytest.approx((0, 0.8, 0), abs=0.01)


@given(st.floats(0, 5), st.sampled_from([2, 10]))
def test_the_past_of_a_constant_is_that_constant_from_the_start(level, fps):
    past, row = Past(fading_s=3, lasting_s=5), {"convection.force": level}
    assert {value for n in range(8 * fps) for value in past.describe(n / fps, row, row).values()} == {level}


def test_a_jolt_fades_from_the_peak_and_never_reaches_the_level():
    past, rows = Past(fading_s=3, lasting_s=5), [{"convection.force": float(n == 10)} for n in range(41)]
    *_, last = (past.describe(n / 10, row, row) for n, row in enumerate(rows))
    assert last == {"convection.past.force_peak": pytest.approx(1 / np.e), "convection.past.force_level": 0}
    assert list(last) == list(past.meanings_of({"convection.force": ""}))


def with_cart(left_px):
    image = SCENERY.copy()
    image[130:166, left_px : left_px + 48] = CART
    return image


@pytest.mark.parametrize("fps", [5, 10])
def test_movers_give_a_carts_speed_in_its_own_band_and_axis(fps):
    movers = Movers(bands=4, memory_s=0.25)
    *_, row = (movers.describe(view_of(n / fps, image=with_cart(100 + 30 * n // fps))) for n in range(2 * fps))
    assert row["movers.across_3"] == pytest.approx(30 / 240, rel=0.2)
    assert max(row["movers.down_3"], row["movers.across_1"]) < 0.4 * row["movers.across_3"]


def test_movers_measure_nothing_across_a_long_gap_or_none():
    movers = Movers(bands=4, memory_s=0.25)
    rows = [movers.describe(view_of(time_s, image=with_cart(100 + 3 * n))) for n, time_s in enumerate((0, 0, 1, 2, 3))]
    assert {speed for row in rows for speed in row.values()} == {0}


@pytest.mark.parametrize("before", [1, 4])
def test_movers_ignore_a_damaged_frame_and_take_any_size(before):
    movers, torn = Movers(bands=16, memory_s=0.25), SCENERY.copy()
    torn[100:140] = np.roll(torn[100:140], 8, axis=1)
    images = [SCENERY] * before + [torn] + [SCENERY] * 3 + [SCENERY[:2, :2]] * 2
    assert max(max(movers.describe(view_of(n / 10, image=image)).values()) for n, image in enumerate(images)) < 0.08
