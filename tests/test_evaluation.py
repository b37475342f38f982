import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from footage import SMALL, read_csv

from crowdlab.assembly import settings_from
from crowdlab.benchmarks import ped, ucsd
from crowdlab.cli import main
from crowdlab.evaluation import folds, one_class
from crowdlab.evaluation.frame_table import FrameTable
from crowdlab.evaluation.running import load_data
from crowdlab.training.learner import Learner

MED = f"benchmark=med method=paper selector.generations=2 selector.population=6 {SMALL}"


@pytest.fixture
def scored(mini_root, tmp_path):
    def score(words, root=mini_root, status=0):
        out = tmp_path / "out"
        assert (
            main(["eval", "workers=1", *words.split(), f"data_root={root}", f"out={out}", "overwrite=true"]) == status
        )
        return json.loads((out / "metrics.json").read_bytes()), read_csv(out / "predictions.csv")

    return score


def settings_for(root, words):
    return settings_from([*words.split(), f"data_root={root}", "workers=1"], "eval")


def test_mall_scores_its_test_frames_inside_the_region(scored, capsys):
    metrics, rows = scored("benchmark=mall method=paper oracle=true")
    assert [(row["frame"], row["truth"], row["prediction"]) for row in rows] == [
        (str(n), "2", "2") for n in range(801, 2001)
    ]
    assert (metrics["mae"], metrics["tracking_accuracy"], metrics["baselines"]["training mean"]["mae"]) == (0, 1, 1)
    assert "protocol standard" in capsys.readouterr().out
    assert {row["frame"] for row in scored("benchmark=mall oracle=true split=val")[1]} == set(map(str, range(681, 801)))


@pytest.mark.parametrize("method", ["paper", "default"])
def test_fitted_network_counts_and_tracks_ucsd(scored, real_root, method, monkeypatch):
    def shortened(folder, load=ucsd.load):
        (clip,) = (data := load(folder)).val
        return replace(data, val=[clip.part(min(clip.truth), min(clip.truth) + 69)])

    monkeypatch.setattr(ucsd, "load", shortened)
    monkeypatch.setattr("crowdlab.evaluation.points._MEASURED_FRAMES", 30)
    metrics, _ = scored(f"benchmark=ucsd split=val method={method}", real_root)
    assert metrics["mae"] < 1.69 < metrics["baselines"]["training mean"]["mae"]
    assert metrics["tracking_accuracy"] > 0.918
    assert metrics["idf1"] > 0.8


def test_med_writes_the_predictions_behind_its_figures(scored):
    metrics, rows = scored(MED)
    assert [(row["clip"], int(row["frame"])) for row in rows] == [
        (f"{c:03d}", n) for c in range(1, 7) for n in range(15, 196, 14)
    ]
    truth, score = (np.array([float(row[key]) for row in rows]) for key in ("truth", "prediction"))
    assert metrics["accuracy"] == pytest.approx(((score > 0.5) == truth).mean())
    assert metrics["balanced_accuracy"] > 0.75
    assert metrics["baselines"]["majority class"]["balanced_accuracy"] == 0.5
    assert metrics == scored(f"{MED} workers=2")[0]


@pytest.mark.parametrize("classifier", ["paper", "default", "forest"])
def test_five_classes(scored, classifier):
    metrics, _ = scored(f"benchmark=med method=paper classes=five classifier={classifier} selector=random {SMALL}")
    assert np.sum(metrics["confusion"], axis=1).tolist() == [42, 18, 18, 0, 0]
    assert metrics["classes"]["neutral"]["recall"] > 0.5


@pytest.mark.parametrize("protocol", ["five-fold", "leaky-frames"])
def test_nothing_is_fitted_to_a_test_frame_and_folds_ignore_the_seed(mini_root, monkeypatch, protocol):
    def record(learner, values, labels, groups):
        fitted.append((values, set(groups)))
        return real_fit(learner, values, labels, groups)

    fitted, real_fit = [], Learner.fit
    monkeypatch.setattr(Learner, "fit", record)
    for seed in (0, 1):
        settings = settings_for(
            mini_root, f"benchmark=med method=paper selector=none protocol={protocol} seed={seed} {SMALL}"
        )
        evaluation = folds.score(data := load_data(settings), settings, [protocol])
    table = FrameTable.of(data.clips, data.classes, settings)
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(fitted[:5], fitted[5:], strict=True))
    for row in table.values[table.labels >= 0]:
        assert sum((values == row).all(axis=1).any() for values, _ in fitted[:5]) == 4
    held_out = sorted(sorted(set(range(6)) - clips) for _, clips in fitted[:5])
    assert held_out == ([[0, 5], [1], [2], [3], [4]] if protocol == "five-fold" else [[]] * 5)
    assert ("LEAKY" in evaluation.description) == (protocol == "leaky-frames")


def test_ped_learns_from_normal_clips_and_reports_only_unknown_damage(scored, mini_root, tmp_path):
    metrics, rows = scored(f"benchmark=ped2 {SMALL}")
    assert (len(rows), metrics["auc"] > 0.8) == (40, True)

    shutil.copytree(mini_root / "ped1", tmp_path / "ped1")
    next(tmp_path.rglob("Test002/013.tif")).write_bytes(b"II*\0")
    metrics, rows = scored(f"benchmark=ped2 {SMALL}", tmp_path, status=1)
    assert (len(rows), metrics["problems"]) == (39, ["Test002: frame 13 (013.tif) could not be decoded"])
    data = ped.load(tmp_path / "ped2", "UCSDped2")
    known = replace(data, clips=[data.clips[0], replace(data.clips[1], may_lose=(13,))])
    evaluation = one_class.score(known, settings_for(tmp_path, f"benchmark=ped2 {SMALL}"))
    assert ([row[1] for row in evaluation.predictions], evaluation.problems) == ([*range(1, 21)] * 2, [])


def test_a_deleted_picture_is_a_lost_frame_and_shifts_no_label(scored, mini_root, tmp_path):
    shutil.copytree(mini_root / "mot", tmp_path / "mot")
    next(tmp_path.rglob("000003.jpg")).unlink()
    _, rows = scored("benchmark=mot sequences=Mini", tmp_path, status=1)
    assert [int(row["frame"]) for row in rows] == [1, 2, *range(4, 21)]


def test_mot_with_the_network_and_with_given_detections(scored):
    metrics, rows = scored("benchmark=mot sequences=Mini")
    assert (len(rows), metrics["hota"] > max(0.5, metrics["baselines"]["foreground blobs"]["hota"])) == (20, True)
    metrics, rows = scored("benchmark=mot sequences=Mini public_detections=det.txt protocol=second-half")
    assert (rows[0]["frame"], metrics["idf1"] > 0.9) == ("12", True)


@pytest.mark.parametrize(("change", "classes"), [("method=paper", 11), ("fitted=false", 2)])
def test_camvid_leaves_unlabelled_pixels_out(scored, change, classes):
    metrics, _ = scored(f"benchmark=camvid {change}")
    assert (np.shape(metrics["confusion"]), np.sum(metrics["confusion"])) == ((classes, classes), 182 * 256)
    assert metrics["classes"]["person"]["iou"] > 0.2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "benchmark=mall: camvid, caviar, mall"),
        ("mall", "Expected key=value"),
        ("benchmark=nothing", "choose from: camvid, caviar, "),
        ("benchmark=umn", "crowdlab data check umn"),
        ("benchmark=med protocol=leave-one-scene-out", "five-fold, leaky-frames"),
        ("benchmark=med split=train", "test, val"),
        ("benchmark=med labels=caption", "no setting 'labels'"),
        ("benchmark=med without=speed", "shape, slicing"),
        ("benchmark=med workers=0", "from 1 up"),
        ("benchmark=med seed=0.5", "whole number"),
        ("benchmark=med method=paper classifier.rules=10", "from 1 to 9"),
        ("benchmark=mall scene=a.yaml", "no setting 'scene'"),
    ],
)
def test_bad_input_gets_status_2_and_one_line(mini_root, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["eval", *words.split(), f"data_root={mini_root}"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_results_are_replaced_only_when_asked(scored, mini_root, tmp_path):
    scored("benchmark=camvid")
    (tmp_path / "out/tracks.txt").touch()
    scored("benchmark=camvid")
    assert (tmp_path / "out/tracks.txt").exists()
    assert main(["eval", "benchmark=camvid", f"data_root={mini_root}", f"out={tmp_path}/out"]) == 2
