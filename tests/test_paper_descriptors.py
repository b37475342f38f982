from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from footage import Oracle
from hypothesis import given
from hypothesis.extra.numpy import arrays

from crowdlab import Camera, Scenario
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.descriptors.paper.hull_moments import contour_points, normalised_moments
from crowdlab.descriptors.paper.interaction_force import interaction_force
from crowdlab.descriptors.paper.lcss import POINTS, cluster_tracks, common_lengths
from crowdlab.descriptors.paper.slices import hellinger, slice_centres_px
from crowdlab.geometry.silhouettes import silhouettes_of

PANIC = Scenario(duration_s=3.2, fps=15, walkers=14, standers=0, panic_s=2.0, camera=Camera(320, 240), seed=1)


@cache
def rows_of(scenario, *overrides):
    oracle = Oracle(scenario)
    pipeline = pipeline_from(settings_from(["method=paper", *overrides]), detector=oracle, anomaly=None)
    return [result.features for result in pipeline.run(oracle.frames)]


@pytest.mark.parametrize(
    "name",
    ["shape.length_change", "slicing.speed", "convection.force", "motion.mean_speed", "energy.mean", "energy.band_4"],
)
def test_each_descriptor_rises_in_a_panic(name):
    values = [row[name] for row in rows_of(PANIC)]
    assert np.mean(values[38:]) > 1.5 * np.mean(values[10:30])


def test_descriptors_read_unverified_silhouettes():
    assert rows_of(PANIC, "verifier.min_score=2") == rows_of(PANIC)


def test_an_empty_scene_is_all_zero():
    rows = rows_of(replace(PANIC, walkers=0, duration_s=0.5))
    assert np.array([list(row.values()) for row in rows]) == pytest.approx(0)


def test_moments_of_a_square_outline():
    points = contour_points(np.array([[0, 0], [100, 0], [100, 100], [0, 100]]) + (7, -3))
    moments = normalised_moments(points, np.array([(0, 0), (2, 0), (1, 1), (3, 0)]))
    assert len(points) == 400
    assert moments == pytest.approx([1, (2 * 100 * 50**2 + 2 * 100**3 / 12) / 400**2, 0, 0], abs=1e-3)


def test_hellinger_distance():
    distances = hellinger(np.array([1.0, 0]), np.array([[1, 0], [0, 1], [0.25, 0.75]]))
    assert distances == pytest.approx([0, 1, np.sqrt(0.5)])


def test_six_slices_lie_along_the_body():
    logits = np.pad(np.ones((60, 3), np.float32), 20, constant_values=-1)
    centres = slice_centres_px(*silhouettes_of(logits, logits.shape))
    assert centres == pytest.approx(np.column_stack([np.full(6, 21.5), np.arange(25, 80, 10)]), abs=1.2)


@pytest.mark.parametrize(("panic_weight", "force"), [(0, 3.5), (0.5, 1.5), (1, -0.5)])
def test_interaction_force(panic_weight, force):
    assert (
        interaction_force(flow=3, mean_flow=1, acceleration=0.5, panic_weight=panic_weight, relaxation_s=0.5) == force
    )


@given(arrays(bool, (5, 6)))
def test_common_subsequence_equals_the_recurrence(close):
    @cache
    def length(i, j):
        return max(length(i - 1, j), length(i, j - 1), length(i - 1, j - 1) + close[i - 1, j - 1]) if i and j else 0

    assert common_lengths(close) == length(5, 6)


def test_tracks_cluster_by_place_and_direction():
    east = np.column_stack([np.linspace(0, 10, POINTS), np.zeros(POINTS)])
    tracks = np.array([east, east + 0.5, east + 1, east[::-1], east[::-1] + 0.5, east + 50])
    streams = {frozenset(stream.members.tolist()): stream.centre for stream in cluster_tracks(tracks, reach=3)}
    assert streams.keys() == {frozenset(members) for members in ({0, 1, 2}, {3, 4}, {5})}
    assert streams[frozenset({0, 1, 2})] == pytest.approx(east + 0.5)
