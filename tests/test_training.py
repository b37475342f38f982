"""`train`, `eval data=` and `export`, as users call them."""

import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace

import cv2
import numpy as np
import own_data
import pytest
from footage import read_csv, write_video
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from crowdlab import SimulatedClip, analyze
from crowdlab.assembly import settings_from
from crowdlab.cli import main
from crowdlab.evaluation.running import load_data
from crowdlab.recipes.own_course import own_course
from crowdlab.storage.model_files import SHIPPED_MODELS, digest, read_header, read_model, write_model
from crowdlab.training.network import fitting
from crowdlab.training.network.pictures import Pixel

NATIVE = "detector.working_scale.max_area_px=172800"
"""The size of the panic footage, which spares the surveys of larger ones."""
QUICK = ["batch_size=2", "workers=1", "device=cpu"]


def metrics_in(folder):
    return json.loads((folder / "metrics.json").read_text())


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    own_data.mot(root := tmp_path_factory.mktemp("site [1], é=2"), range(1, 21))
    return root


@pytest.fixture(scope="module")
def trained(labelled, tmp_path_factory):
    out = tmp_path_factory.mktemp("models") / "gate"
    assert main(["train", f"data={labelled}", f"out={out}", "steps=12", *QUICK]) == 0
    return out


@pytest.fixture(scope="module")
def calm_video(panic_scenario, tmp_path_factory):
    calm = replace(panic_scenario, panic_s=None, duration_s=16, seed=4)
    return write_video(tmp_path_factory.mktemp("calm") / "calm.mp4", [f.image for f in SimulatedClip(calm)], calm.fps)


def test_training_leaves_a_model_a_sheet_curves_and_held_out_scores(trained, labelled):
    assert {path.name for path in trained.iterdir()} == {
        "network.safetensors",
        "labels.jpg",
        "curves",
        "metrics.json",
        "run.json",
    }
    metrics = metrics_in(trained)
    assert "Held out by time: gate.mp4 from frame 17" in metrics["description"]
    assert metrics["before"]["hota"] > 0.4 and metrics["after"]["mae"] == metrics["mae"]
    assert [event.step for event in EventAccumulator(str(trained / "curves")).Reload().Scalars("loss/total")] == [
        10,
        12,
    ]
    assert cv2.imdecode(np.fromfile(trained / "labels.jpg", np.uint8), 1).shape[1] >= 1280
    tuned, shipped = (next(analyze(labelled / "gate.mp4", weights=weights)) for weights in (trained, None))
    assert len(tuned.people) and not np.array_equal(tuned.sighting.density, shipped.sighting.density)


def test_a_failed_or_unasked_training_leaves_the_model_as_it_was(trained, labelled, tmp_path, capsys):
    out = shutil.copytree(trained, tmp_path / "model")
    words = ["train", f"data={labelled}", f"out={out}", f"weights={out}", "steps=12", *QUICK]
    assert main(words) == 2
    assert main([*words, "overwrite=true", "learning_rate=1e30"]) == 2
    assert "diverged" in capsys.readouterr().err
    assert all(digest(out / name) == digest(trained / name) for name in ("network.safetensors", "metrics.json"))


def test_a_killed_training_resumes_to_the_same_network(trained, labelled, tmp_path, capsys):
    words = ["train", f"data={labelled}", f"out={tmp_path}", "steps=12", *QUICK]
    code = "import sys, crowdlab.cli as c, crowdlab.training.network.fitting as f; f._CHECKPOINT_S = 0; c.main()"
    with subprocess.Popen([sys.executable, "-c", code, *words]) as process:
        while not (tmp_path / "unfinished/checkpoint.pt").exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "network.safetensors").exists()
    assert main([*words, "seed=1"]) == 2
    assert main(words) == 0
    assert "Going on" in capsys.readouterr().out
    assert digest(tmp_path / "network.safetensors") == digest(trained / "network.safetensors")


def test_two_processes_under_torchrun_learn_from_twice_the_crops(trained, labelled, tmp_path):
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    words = ["train", f"data={labelled}", f"out={tmp_path}", "steps=12", *QUICK]
    done = subprocess.run([*launcher, "-m", "crowdlab", *words], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Model: weights=") == 1
    assert digest(tmp_path / "network.safetensors") != digest(trained / "network.safetensors")


def test_the_time_budget_ends_a_training_with_its_rate_fallen(labelled, tmp_path):
    assert main(["train", f"data={labelled}", f"out={tmp_path}", "steps=1000000", "minutes=0.03", *QUICK]) == 0
    assert EventAccumulator(str(tmp_path / "curves")).Reload().Scalars("learning_rate")[-1].step < 1000
    schedule = fitting.Schedule(1000, warm_up_steps=1, minutes=1)
    assert schedule.rate_at(10, schedule.progress(10, 59.9)) < schedule.learning_rate / 100


@pytest.mark.parametrize("start", ["network", "encoder"])
@pytest.mark.parametrize("write_labels", [own_data.coco, own_data.points, own_data.masks])
def test_any_kind_of_label_teaches_every_output(write_labels, start, tmp_path, monkeypatch):
    monkeypatch.setattr("crowdlab.recipes.own_course.starting_network", lambda settings: None)
    if start == "encoder":
        monkeypatch.setattr("crowdlab.segmentation.detector.load_backend", None)
    write_labels(tmp_path)
    given = ["person_height_px=50"] * (start == "encoder")
    settings = settings_from([f"data={tmp_path}", "points=heads", f"start={start}", *given], "train")
    picture = own_course(load_data(settings), settings).lesson().crops.sources[0].pictures[0]
    scale, truth = len(picture.image) / own_data.HEIGHT, np.array([box for _, box, _ in own_data.people(1)])
    heads = np.column_stack([truth[:, ::2].mean(axis=1), 0.92 * truth[:, 1] + 0.08 * truth[:, 3]])
    nearest = np.linalg.norm(picture.heads[:, None] / scale - heads, axis=2).argmin(axis=1)
    assert len(set(nearest)) >= len(truth) / 2
    assert np.median(np.abs(picture.boxes / scale - truth[nearest])) < 6
    is_body = cv2.resize(np.uint8(own_data.clip()[0][1].id_map > 0), picture.pixels.shape[::-1]) > 0
    assert is_body[picture.pixels == Pixel.PERSON].mean() > 0.75
    assert is_body[picture.pixels == Pixel.BACKGROUND].mean() < 0.01


def test_eval_scores_only_labelled_frames_beside_a_baseline(tmp_path):
    own_data.coco(tmp_path / "data", with_masks=True)
    assert main(["eval", f"data={tmp_path / 'data'}", f"out={tmp_path / 'out'}", "fps=5", "workers=1"]) == 0
    rows, metrics = read_csv(tmp_path / "out/predictions.csv"), metrics_in(tmp_path / "out")
    assert [(int(r["frame"]), int(r["truth"])) for r in rows] == [
        (n, len(own_data.people(n))) for n in own_data.LABELLED
    ]
    assert (
        metrics["mae"] < 2
        and metrics["person_iou"] > 0.5 > metrics["baselines"]["every pixel is a person"]["person_iou"]
    )
    assert not metrics["model_labelled"]


def test_normal_footage_alone_gives_a_model_that_flags_a_panic(calm_video, panic_video, panic_scenario, tmp_path):
    assert main(["train", f"data={calm_video}", f"out={tmp_path}", "workers=1", NATIVE]) == 0
    assert not (tmp_path / "network.safetensors").exists()
    assert metrics_in(tmp_path)["after"]["false_alarms_per_hour"] == 0
    first = next(result for result in analyze(panic_video, weights=tmp_path) if result.alarm)
    assert 0 < first.frame.time_s - panic_scenario.panic_s < 1.5
    assert "than in normal footage" in first.events[0].reason


def test_time_ranges_teach_rules_that_are_scored_on_a_held_out_video(panic_scenario, panic_video, tmp_path):
    (data := tmp_path / "data").mkdir()
    shutil.copy(panic_video, data / "a.mp4")
    write_video(data / "b.mp4", [frame.image for frame in SimulatedClip(replace(panic_scenario, seed=8))])
    own_data.write(data / "panics.csv", "video,start,end\na.mp4,4.5,7\nb.mp4,4.5,7\n")
    assert main(["train", f"data={data}", f"out={tmp_path / 'out'}", "workers=1", NATIVE]) == 0
    metrics = metrics_in(tmp_path / "out")
    assert "Held out: b.mp4" in metrics["description"]
    assert metrics["auc"] > 0.85 and metrics["episodes_detected"] == 1


def test_a_higher_rate_of_false_alarms_lowers_the_threshold(calm_video, tmp_path):
    assert main(["train", f"data={calm_video}", f"out={tmp_path / 'model'}", "workers=1", NATIVE]) == 0
    thresholds = []
    for rate in (1, 1000):
        out = tmp_path / str(rate)
        words = [f"data={calm_video}", f"weights={tmp_path / 'model'}", f"out={out}", f"false_alarms_per_hour={rate}"]
        assert main(["eval", *words, "workers=1", NATIVE]) == 0
        thresholds.append(settings_from([f"weights={out}"])["alarm"]["raise_score"])
    assert thresholds[0] >= 0.5 > thresholds[1]
    assert settings_from([f"weights={out}", "alarm.raise_score=0.9"])["alarm"]["raise_score"] == 0.9


def test_a_model_file_can_tune_nothing_but_thresholds(tmp_path):
    content = read_model(SHIPPED_MODELS / "anomaly/default-monotone.safetensors", "anomaly")
    tuning = {"alarm._target_": "builtins.print", "alarm.raise_score": 0.7, "alarm.clear_score": "${oc.env:HOME}"}
    write_model(tmp_path / "anomaly.safetensors", "anomaly", *content, tuning)
    assert settings_from([f"weights={tmp_path}"])["alarm"] == settings_from(["alarm.raise_score=0.7"])["alarm"]


def test_a_benchmarks_training_split_is_learned_and_scored_on_validation_frames(mini_root, tmp_path):
    assert main(["train", "benchmark=camvid", f"data_root={mini_root}", f"out={tmp_path}", "steps=2", *QUICK]) == 0
    assert "val split" in metrics_in(tmp_path)["description"]
    assert "bicyclist" in read_header(tmp_path / "network.safetensors", "network")[0]["classes"]


def test_an_export_gives_the_same_results(trained, labelled, tmp_path):
    assert main(["export", f"weights={trained}", f"out={tmp_path}"]) == 0
    assert main(["export", f"out={tmp_path / 'network.onnx'}"]) == 2
    exported, original = (analyze(labelled / "gate.mp4", weights=w, device="cpu") for w in (tmp_path, trained))
    for first, second in zip(exported, original, strict=True):
        assert first.count == second.count and np.array_equal(first.people.boxes, second.people.boxes)
    assert read_header(tmp_path / "network.onnx", "network") == read_header(trained / "network.safetensors", "network")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "data=PATH"),
        (["data=DATA", "benchmark=mall"], "either"),
        (["data=DATA", "steps=0"], "whole number"),
        (["data=DATA", "held_out=1"], "held_out"),
        (["data=DATA", "false_alarms_per_hour=1"], "needs normal footage"),
        (["data=DATA", "start=encoder", f"weights={SHIPPED_MODELS}"], "takes no weights"),
        (["data=DATA", "class_map=1:other"], "Nobody is marked"),
    ],
)
def test_bad_settings_are_explained(words, message, labelled, tmp_path, capsys):
    assert main(["train", *(word.replace("DATA", str(labelled)) for word in words), f"out={tmp_path}"]) == 2
    assert message in capsys.readouterr().err


def test_alarms_added_to_a_model_folder_never_cost_its_network(trained, labelled, tmp_path, capsys):
    (calm := tmp_path / "normal").mkdir()
    for name in "ab":
        shutil.copy(labelled / "gate.mp4", calm / f"{name}.mp4")
    out = shutil.copytree(trained, tmp_path / "model")
    assert main(["train", f"data={calm}", f"out={out}", "overwrite=true"]) == 2
    assert f"add weights={out}" in capsys.readouterr().err
    assert main(["train", f"data={calm}", f"out={out}", f"weights={out}", "overwrite=true", "workers=1"]) == 0
    assert digest(out / "network.safetensors") == digest(trained / "network.safetensors")
    assert main(["export", f"weights={out}", f"out={tmp_path / 'export'}"]) == 0
    assert digest(tmp_path / "export/anomaly.safetensors") == digest(out / "anomaly.safetensors")
