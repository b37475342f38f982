"""The examples of docs/extending.md, and a user's likely mistakes."""

import json
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import probes
import pytest
from footage import SMALL, read_csv, write_video

import crowdlab
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.benchmarks import simulated
from crowdlab.cli import main
from crowdlab.records import Frame, People, Sighting

PAGE = (Path(__file__).parents[1] / "docs/extending.md").read_text("utf-8")
BLOCKS = re.findall(r"(?:`(idea/\S+)`:\n\n)?```\w+\n(.*?)```", PAGE, re.S)
COMMANDS = [shlex.split(line)[1:] for name, text in BLOCKS if not name for line in text.splitlines()]


@pytest.fixture(autouse=True)
def idea(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("CROWDLAB_DATA", raising=False)
    for name, text in (block for block in BLOCKS if block[0]):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    yield
    for name in ("wander", "nearest", "gates", "mistake"):
        sys.modules.pop(name, None)


def metrics_of(words):
    assert main([*words, "workers=1", "out=out", "overwrite=true"]) == 0
    return json.loads(Path("out/metrics.json").read_bytes())


def test_the_descriptor_runs_in_a_sweep_and_is_compared(simulated_metrics):
    assert sum(text.count("\n") for _, text in BLOCKS[:3]) < 40
    assert [main([*COMMANDS[0], *probes.QUICK_EVAL]), main(COMMANDS[1])] == [0, 0]
    plain, extended = (read_csv(path) for path in sorted(Path("ideas").glob("*/features.csv")))
    assert extended[0].keys() - plain[0].keys() == {"wander.detour", "wander.moving"}
    assert all(row.items() <= more.items() for row, more in zip(plain, extended, strict=True))
    assert {(row["clip"], row["fold"]) for row in plain} == {(f"panic-{n}", f"simulated-{n % 3}") for n in range(6)}
    calm, panic = (
        np.mean([float(row["wander.moving"]) for row in extended if row["label"] == label]) for label in "01"
    )
    assert 0 < calm < panic
    assert [row["difference_low"] != "" for row in read_csv(Path("ideas/tables/table.csv"))][:6] == [False] * 3 + [
        True
    ] * 3
    kept = {
        row["feature"]: row["kept"]
        for row in read_csv(Path("ideas/tables/selection.csv"))
        if row["descriptors"] == "default"
    }
    assert {name: float(share) for name, share in kept.items()} == simulated_metrics[0]["kept_columns"]


def test_one_override_adds_it_to_the_papers_five():
    metrics_of([*COMMANDS[2], "export_features=true", "selector=none"])
    assert max(float(row["wander.detour"]) for row in read_csv(Path("out/features.csv"))) > 0


@pytest.mark.parametrize(
    "more", [[], ["classifier._target_=sklearn.svm.LinearSVC", "selector=default", *probes.QUICK_EVAL]]
)
def test_any_scikit_learn_classifier(more):
    metrics = metrics_of([*COMMANDS[3], *more])
    assert metrics["auc"] > 0.7
    assert (set(metrics["kept_columns"].values()) == {1}) == (not more)


def test_a_data_set_a_tracker_and_a_pipeline_from_a_config_folder():
    (folder := Path("datasets/gates")).mkdir(parents=True)
    for clip in simulated.load(folder).clips[:3]:
        frames = list(clip.source)
        write_video(folder / f"{clip.name}.mp4", [frame.image for frame in frames], clip.source.fps)
        np.savetxt(folder / f"{clip.name}.txt", clip.labels_at(np.array([frame.time_s for frame in frames])), "%d")
    metrics = metrics_of([*COMMANDS[4], SMALL])
    assert (metrics["benchmark"], metrics["auc"] > 0.7, len(read_csv(Path("out/predictions.csv")))) == (
        "gates",
        True,
        60,
    )
    assert len(COMMANDS) == 5


@pytest.mark.parametrize("words", ["exact=true", "exact=false", "descriptors=paper"])
def test_a_view_gives_tracks_and_flow_in_the_sources_pixels(words):
    class Detector:
        def detect(self, frame):
            people = People(np.array([[400.0, 200, 440, 320]]) + (6 * frame.number, 0) * 2, np.ones(1))
            return Sighting(people, np.full((8, 8), -9, np.float32))

    class Watcher:
        def describe(self, view):
            views.append(view)

    rng, views, frames = np.random.default_rng(0), [], []
    scenery, figure = (
        np.kron(rng.integers(0, 255, (*shape, 3)), np.ones((8, 8, 1))).astype(np.uint8)
        for shape in ((75, 100), (15, 10))
    )
    for number in range(1, 26):
        (image := scenery.copy())[200:320, 380 + 6 * number : 460 + 6 * number] = figure
        frames.append(Frame(number, number / 10, image))
    list(pipeline_from(settings_from([words]), detector=Detector(), verifier=None, descriptors=Watcher()).run(frames))
    (track,) = views[-1].tracks.values()
    assert (track[0, 0], track[-1, 0], track[-1, 1]) == pytest.approx((0.5, 2.5, 550), abs=0.11, rel=0.01)
    assert views[-1].flow[260, 570] == pytest.approx([60, 0], abs=10)
    assert not views[0].flow.any()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "Put its file in the current folder"),
        ("class Mine(", "SyntaxError"),
        ("class Mine: ...", "needs `meanings`"),
        ("class Mine:\n meanings = {'energy.mean': ''}\n describe = 1", "column named energy.mean"),
        ("class Mine:\n meanings = {'x': ''}\n describe = lambda *_: {'y': 1}", "must return a dict of x"),
        ("class Mine:\n meanings = {'x': ''}\n describe = lambda *_: {'x': float('nan')}", "gave {'x': nan}"),
    ],
)
def test_a_mistake_in_a_descriptor_is_named(source, cause):
    if source:
        Path("mistake.py").write_text(source)
    with pytest.raises(crowdlab.InputError, match=re.escape(cause)):
        crowdlab.evaluate(benchmark="simulated", **{"+descriptors.members.mine._target_": "mistake.Mine"})


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("paper", "", "rename it"),
        ("mine", "a: [", "is not YAML"),
        ("mine", "# mine\n# @package _global_\ntracker: null", "line first"),
        ("mine", "_target_: nearest.Nearest\nscore: 1", "score"),
    ],
)
def test_a_mistake_in_a_config_is_named(capsys, name, text, cause):
    Path(f"idea/tracker/{name}.yaml").write_text(text)
    assert main(["eval", "--config-dir", "idea", "benchmark=simulated", f"tracker={name}", "workers=1"]) == 2
    assert cause in capsys.readouterr().err
