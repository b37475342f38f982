import json

import cv2
import numpy as np
import pytest
from footage import read_csv, write_video
from hypothesis import given
from hypothesis import strategies as st
from paths import last_of_each

import crowdlab
from crowdlab import Frame, People
from crowdlab.assembly import settings_from
from crowdlab.cli import main
from crowdlab.descriptors.chlac import MASKS, MIRRORED, autocorrelations, shifted_bits
from crowdlab.evaluation.running import evaluate
from crowdlab.events.actions import ActionList
from crowdlab.records import Moment, Verdict

MOVES = {"slide": (30, 0), "hop [é]": (0, 30), "dash": (90, 0)}


def features(volume, spacing_px=1):
    return autocorrelations(np.concatenate([shifted_bits(plane, spacing_px) for plane in volume]))


def blotch(seed):
    return np.random.default_rng(seed).random((3, 9, 11)) < 0.5


def acted(actions, fps=10, radius_px=9, seconds=2):
    place, images = np.array([10.0, 10.0]), []
    for action in actions:
        for _ in range(seconds * fps):
            place += np.divide(MOVES[action], fps)
            centre = (np.abs(place % (400, 160) - (200, 80)) + 20).astype(int).tolist()
            images.append(cv2.circle(np.full((120, 240, 3), 60, np.uint8), centre, radius_px, (220,) * 3, cv2.FILLED))
    return images


def test_there_are_251_masks_of_orders_0_to_2():
    assert np.bincount([len({13, *pair}) for pair in MASKS.tolist()]).tolist() == [0, 1, 13, 237]


@given(st.integers(0, 999), st.integers(1, 3))
def test_features_are_the_sums_of_products(seed, spacing_px):
    cube, (rows, columns) = np.pad(volume := blotch(seed), ((0, 0), *[(spacing_px,) * 2] * 2)), (9, 11)
    cells = [cube[t, y * spacing_px :, x * spacing_px :][:rows, :columns] for t, y, x in np.ndindex(3, 3, 3)]
    assert features(volume, spacing_px).tolist() == [(cells[13] & cells[a] & cells[b]).sum() for a, b in MASKS]


@given(st.integers(0, 999), st.integers(0, 20))
def test_separate_movers_add_up_wherever_they_are(seed, shift):
    first, second = blotch(seed), blotch(seed + 1)
    both = np.concatenate([first, np.zeros((3, 9, 2 + shift), bool), second], axis=2)
    assert (features(both) == features(first) + features(second)).all()


def test_a_mirror_only_reorders_the_features():
    still = np.repeat(blotch(0)[:1], 3, axis=0)  # or a mask's anchor could fall outside the three differences
    assert (features(still[..., ::-1]) == features(still)[MIRRORED]).all()


@pytest.mark.parametrize(
    ("done", "found"),
    [
        ("abc", [(0, "a, then c")]),
        ("cba", []),
        ("acc", [(0, "a, then c")]),
        ("acac", [(0, "a, then c"), (2, "a, then c")]),
        ("a" + "b" * 12 + "c", []),
    ],
)
def test_sequences_are_found_in_order_once_and_in_time(done, found):
    watcher = ActionList(list("abc"), 0.3, [["A", "c"]], within_s=10)
    moments = (
        Moment(Frame(1, n / 10, None), People.nobody(), verdict=Verdict(action=done[n // 10]))
        for n in range(10 * len(done))
    )
    events = last_of_each([watcher.watch(moment) for moment in moments])
    assert [(e.start_s, e.subject) for e in events if e.kind == "suspicious_sequence"] == found


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    root = tmp_path_factory.mktemp("actions")
    for action in MOVES:
        (root / "clips" / action).mkdir(parents=True)
        for radius_px in (8, 9, 10):
            write_video(root / "clips" / action / f"{radius_px}.MP4", acted([action], radius_px=radius_px, seconds=5))
    assert (
        main(
            [
                "train",
                "method=chlac",
                f"data={root}/clips",
                f"out={root}/model",
                "workers=1",
                "descriptors.members.chlac.spacing_px=3",
            ]
        )
        == 0
    )
    return root / "model"


def test_training_scores_held_out_clips(model):
    assert json.loads((model / "metrics.json").read_bytes())["accuracy"] == 1


@pytest.mark.parametrize("fps", [10, 30])
def test_a_run_lists_actions_and_finds_the_sequence(model, tmp_path, fps):
    video = write_video(tmp_path / "a.mp4", acted(["slide", "hop [é]", "dash"], fps), fps)
    words = ["method=chlac", f"weights={model}", "suspicious=[[slide,dash],[dash,slide]]", f"out={tmp_path}"]
    assert main(["run", str(video), *words]) == 0
    reasons = [row["reason"] for row in read_csv(tmp_path / "events.csv") if row["kind"] != "crowd_anomaly"]
    assert reasons == ["doing slide", "did slide, then dash", "doing hop [é]", "doing dash"]
    assert "Suspicious sequence" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert any(
        r.events[1:] for r in crowdlab.analyze(video, method="chlac", weights=model, suspicious=["hop [é]", "dash"])
    )


def test_unknown_motion_alarms_and_known_motion_does_not(model, tmp_path):
    known = acted(["slide"], seconds=4)
    shaking = [np.roll(image, 25 * (n % 2), axis=0) for n, image in enumerate(acted(["slide"], radius_px=25))]
    results = list(crowdlab.analyze(write_video(tmp_path / "a.mp4", known + shaking), method="chlac", weights=model))
    assert [any(r.alarm for r in part) for part in (results[:40], results[40:])] == [False, True]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "method=chlac"], "needs weights="),
        (["run", "weights={model}"], "network.safetensors"),
        (["run", "method=chlac", "weights={model}", "suspicious=slid,dash"], "did you mean 'slide'"),
        (["run", "method=escape", "weights={model}"], "uses no model"),
        (["train", "method=chlac", "data={model}"], "folders of clips"),
        (["train", "method=mfpm", "data={model}"], "examples="),
        (["eval", "method=chlac", "benchmark=mall"], "weizmann or umn"),
    ],
)
def test_mistakes_name_their_cause(model, tmp_path, capsys, words, cause):
    assert main([word.format(model=model) for word in words] + [f"out={tmp_path}"]) == 2
    assert cause in capsys.readouterr().err


def test_weizmann_leaving_one_person_out(real_root, monkeypatch):
    monkeypatch.setattr("crowdlab.evaluation.actions._JOININGS", 3)
    scores = evaluate(settings_from(["benchmark=weizmann", f"data_root={real_root}"], "eval")).scores
    assert scores["accuracy"] >= 0.9
    assert scores["sequences_found"] > 0.7 > 0.05 > scores["false_sequences_found"]


def test_it_is_a_descriptor_beside_the_default_ones():
    clip = crowdlab.SimulatedClip(crowdlab.Scenario(0.6, 10, camera=crowdlab.Camera(320, 240)))
    *_, last = crowdlab.analyze(clip, descriptors="with_chlac")
    assert last.features["chlac.000"] > 0 < last.features["energy.mean"]
