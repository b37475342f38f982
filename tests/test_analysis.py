"""The Python API and the shipped models, on simulated scenes with known answers."""

from dataclasses import replace

import numpy as np
import pytest
from footage import read_csv
from hydra import compose, initialize_config_dir

import crowdlab
from crowdlab import Camera, Frame, Scenario, SimulatedClip
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.metrics.tracking import identity_scores

CALM = Scenario(duration_s=3, fps=10, walkers=10, camera=Camera(480, 360), seed=5)


def analyse(images, fps=10):
    return list(pipeline_from(settings_from()).run(Frame(i + 1, i / fps, image) for i, image in enumerate(images)))


@pytest.mark.parametrize(
    ("camera", "walkers", "height_px"),
    [
        (Camera(238, 158, elevation_m=9.5, focal_widths=0.9), 12, 20),
        (Camera(1920, 1080, elevation_m=2.6, tilt_deg=14), 3, 500),
    ],
)
def test_tiny_and_huge_people_need_no_setting(camera, walkers, height_px):
    clip = SimulatedClip(replace(CALM, duration_s=1.5, walkers=walkers, standers=1, camera=camera))
    truth = {frame.number: truth.people[truth.visible_share > 0.3] for frame, truth in clip.with_truth()}
    assert np.median(truth[1].heights_px) == pytest.approx(height_px, rel=0.4)
    assert identity_scores([(truth, {r.frame.number: r.people for r in crowdlab.analyze(clip)})])["hota"] > 0.55


def test_people_who_never_move_stay_counted():
    clip = SimulatedClip(replace(CALM, duration_s=60, fps=1, walkers=0, standers=6, pillars=0))
    assert [result.count for result in crowdlab.analyze(clip)] == pytest.approx([6] * 60, abs=0.9)


def test_a_train_unloading_raises_no_alarm():
    results = list(crowdlab.analyze(SimulatedClip(replace(CALM, duration_s=10, walkers=2, arrivals=40))))
    assert results[-1].count > results[0].count + 15
    assert not any(result.alarm for result in results)


@pytest.mark.parametrize("upset", ["lights", "cut", "shake"])
def test_upsets_of_the_picture_keep_the_count_and_raise_no_alarm(upset):
    frames, truths = zip(*SimulatedClip(CALM).with_truth(), strict=True)
    images = [frame.image for frame in frames]
    shifts = np.random.default_rng(0).integers(-6, 7, (len(images), 2))
    upset_images = {
        "lights": [image // 4 for image in images[:15]] + images[15:],
        "cut": images[:15] + [image[:, ::-1].copy() for image in images[15:]],
        "shake": [np.roll(image, shift, (0, 1)) for image, shift in zip(images, shifts, strict=True)],
    }
    results = analyse(upset_images[upset])
    assert not any(result.alarm for result in results)
    errors = [result.count - (truth.visible_share > 0.2).sum() for result, truth in zip(results, truths, strict=True)]
    assert np.abs(errors[18:]).mean() < 1.5


@pytest.mark.parametrize("shape", [(240, 320), (1, 1), (17, 900)])
def test_black_frames_hold_nobody(shape):
    assert [(r.count, r.anomaly_score) for r in analyse([np.zeros((*shape, 3), np.uint8)] * 3)] == [(0, 0)] * 3


def test_results_do_not_depend_on_later_frames(panic_scenario):
    images = [frame.image for frame in SimulatedClip(replace(panic_scenario, duration_s=3.5, panic_s=1.5))]
    whole, start = analyse(images)[:25], analyse(images[:25])
    assert [(r.count, r.features, r.events) for r in whole] == [(r.count, r.features, r.events) for r in start]


def test_python_gives_what_the_command_wrote(panic_video, panic_run):
    results = [(f"{r.count:.2f}", f"{r.alarm:d}") for r in crowdlab.analyze(panic_video)]
    assert results == [(row["count"], row["alarm"]) for row in read_csv(panic_run / "frames.csv")]


def test_nested_settings_reach_their_stage():
    assert not len(next(crowdlab.analyze(SimulatedClip(CALM), tracker={"start_score": 2})).people)


@pytest.mark.parametrize(
    "arguments", [{"source": "missing.mp4"}, {"source": 0}, {"fsp": 3}, {"out": "x"}, {"device": "tpu"}]
)
def test_bad_input_raises_at_the_call(arguments):
    with pytest.raises(crowdlab.InputError):
        crowdlab.analyze(**arguments)


def test_a_callers_own_hydra_is_left_alone(tmp_path):
    (tmp_path / "mine.yaml").write_text("a: 1")
    with initialize_config_dir(str(tmp_path), version_base="1.3"):
        assert len(next(crowdlab.analyze(SimulatedClip(CALM))).people) > 5
        assert compose("mine").a == 1
