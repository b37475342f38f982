"""Whole pipelines: the paper's, and every swap of one stage."""

import itertools
import json

import av
import numpy as np
import pytest
from footage import noise, read_csv

import crowdlab
from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.cli import main
from crowdlab.records import Frame
from crowdlab.segmentation.network import PersonNetwork
from crowdlab.storage.model_files import SHIPPED_MODELS

STAGES = ("preprocessor", "detector", "verifier", "counter", "tracker", "descriptors", "selector", "classifier")
WALKERS = SimulatedClip(Scenario(duration_s=0.8, fps=10, walkers=8, standers=0, camera=Camera(320, 240), seed=2))
DRAWINGS = [
    *("preprocessing", "segmentation", "silhouettes", "verification", "counting", "tracking"),
    *("shape", "slicing", "convection", "motion", "energy", "classifier"),
]


@pytest.mark.parametrize(("method", "other"), [("paper", "default"), ("default", "paper")])
@pytest.mark.parametrize("stage", STAGES)
def test_any_stage_swaps_by_one_override(method, other, stage):
    own, swapped, theirs = (
        settings_from(words)
        for words in ([f"method={method}"], [f"method={method}", f"{stage}={other}"], [f"method={other}"])
    )
    assert swapped[stage] == theirs[stage] != own[stage]
    assert all(swapped[name] == own[name] for name in STAGES if name != stage)
    *_, last = crowdlab.analyze(WALKERS, method=method, **{stage: other}, draw=True)
    assert 3 <= len(last.people) <= 12
    assert 3 <= last.count <= 12
    assert 0 <= last.anomaly_score <= 1


def test_paper_method_alarms_and_films_its_stages(panic_video, panic_scenario, tmp_path):
    assert (
        main(
            [
                "run",
                str(panic_video),
                "method=paper",
                "draw=true",
                "detector.working_scale.max_area_px=172800",
                f"out={tmp_path}",
            ]
        )
        == 0
    )
    (event,) = read_csv(tmp_path / "events.csv")
    assert 0 < float(event["start_s"]) - panic_scenario.panic_s < 1.5
    assert json.loads((tmp_path / "run.json").read_bytes())["config"]["choices"]["method"] == "paper"
    with av.open(str(tmp_path / "stages.mp4")) as video:
        assert video.streams.video[0].frames == 70


def test_every_stage_draws_something_of_its_own():
    *_, last = crowdlab.analyze(WALKERS, method="paper", draw=True)
    assert list(last.drawings) == DRAWINGS
    assert not any(np.array_equal(a, b) for a, b in itertools.combinations(last.drawings.values(), 2))


@pytest.mark.parametrize(
    "images",
    [
        [np.zeros((48, 64, 3), np.uint8)] * 3,
        noise(3, (2, 2, 3)),
        noise(3, (9, 900, 3)),
        noise(2) + noise(2, (100, 30, 3)),
    ],
    ids=["black", "tiny", "thin", "changing size"],
)
def test_paper_method_takes_odd_pictures(images):
    pipeline = pipeline_from(settings_from(["method=paper", "draw=true"]))
    results = list(pipeline.run(Frame(i + 1, i / 10, image) for i, image in enumerate(images)))
    assert np.isfinite([[r.count, r.anomaly_score, *r.features.values()] for r in results]).all()
    assert not results[-1].alarm


def test_a_network_of_many_classes_gives_its_person_class_as_silhouettes():
    result = next(crowdlab.analyze(WALKERS, method="paper", weights=SHIPPED_MODELS / "camvid"))
    assert len(result.sighting.class_logits) == 11
    assert result.mask.any()
    assert ((result.sighting.classes_at((320, 240)) == 9) == result.mask).mean() > 0.995


def test_a_network_without_a_person_class_is_refused(tmp_path):
    PersonNetwork("tu-resnet18", classes=["cat", "dog"]).save(tmp_path / "network.safetensors")
    with pytest.raises(crowdlab.InputError, match="class named 'person'"):
        crowdlab.analyze(WALKERS, method="paper", weights=tmp_path)


def test_the_papers_search_and_network_stay_its_own():
    paper, default = (settings_from(["benchmark=mall", f"method={name}"], "eval") for name in ("paper", "default"))
    enhanced = settings_from(["benchmark=mall", "preprocessor=paper"], "eval")
    assert (paper["selector"].get("start_share", 0.5), paper["selector"]["generations"]) == (0.5, 12)
    assert enhanced["models"]["network"] == paper["models"]["network"] != default["models"]["network"]
