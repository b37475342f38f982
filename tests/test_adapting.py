"""`adapt`, its refined labels, and hub detectors."""

import json

import numpy as np
import own_data
import pytest
import torch
from footage import read_csv, write_video

from crowdlab.cli import main
from crowdlab.geometry.boxes import iou
from crowdlab.records import Frame, People, Sighting
from crowdlab.segmentation import hub
from crowdlab.training.refining import Evidence, refined

QUICK = ["frames=6", "steps=4", "batch_size=2", "workers=1", "device=cpu"]
POSTER = (250, 20, 270, 80)


class TruthfulTeacher:
    def __init__(self, *settings, **options):
        pass

    def detect(self, frame):
        boxes = np.array([box for _, box, _ in own_data.people(frame.number)])
        return Sighting(People(boxes, np.full(len(boxes), 0.99)))


@pytest.fixture(scope="module")
def tiny_detector(tmp_path_factory):
    """A DETR whose every query answers with one person in the middle of the picture."""
    import transformers

    encoder = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1], out_features=["stage1"])
    sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
    config = transformers.DetrConfig(backbone_config=encoder, id2label={0: "cart", 1: "person"}, num_queries=2, **sizes)
    model = transformers.DetrForObjectDetection(config)
    answers = {
        model.class_labels_classifier: torch.tensor([0.0, 9.0, 0.0]),
        model.bbox_predictor.layers[-1]: torch.tensor([0.5, 0.5, 0.1, 0.5]).logit(),
    }
    for layer, answer in answers.items():
        layer.weight.data[:], layer.bias.data[:] = 0, answer
    model.save_pretrained(folder := tmp_path_factory.mktemp("detector [a]=é"))
    transformers.DetrImageProcessor(size={"shortest_edge": 64, "longest_edge": 96}).save_pretrained(folder)
    return folder


def evidence(witnesses):
    """Nine frames of one walker and a poster. Each function gives its rows of box and score from the walker's box."""
    seen = []
    for index in range(9):
        image, walker = np.full((120, 320, 3), 100, np.uint8), (10 + 25 * index, 30, 30 + 25 * index, 90)
        for x1, y1, x2, y2 in (POSTER, walker):
            image[y1:y2, x1:x2] = 20
        rows = {name: np.reshape(rows_of(walker), (-1, 5)) for name, rows_of in witnesses.items()}
        seen.append(
            Evidence.of(Frame(index + 1, index, image), {n: People(r[:, :4], r[:, 4]) for n, r in rows.items()})
        )
    return seen


def scoring(score):
    return lambda box: [(*box, score)]


@pytest.mark.parametrize(
    ("witnesses", "people", "ignored"),
    [
        pytest.param({"teacher": lambda box: [(*box, 0.9), (*POSTER, 0.8)]}, 1, 0, id="a poster is background"),
        pytest.param({"teacher": lambda box: [(*box, 0.9), (*POSTER, 0.99)]}, 1, 1, id="someone may be sitting"),
        pytest.param({"teacher": lambda box: [(*box, 0.9), (*box[:3], 55, 0.85)]}, 1, 0, id="a torso is nobody else"),
        pytest.param({"teacher": scoring(0.7)}, 0, 1, id="a weak box stays in doubt"),
        pytest.param({"teacher": scoring(0.7), "tracks": scoring(0.5)}, 1, 0, id="a track confirms it"),
        pytest.param({"teacher": lambda box: [], "network": scoring(0.6)}, 1, 0, id="the teacher missed someone"),
    ],
)
def test_the_background_and_the_tracks_refine_a_teachers_boxes(witnesses, people, ignored):
    for labels in refined(evidence(witnesses)):
        assert (len(labels.marks), len(labels.ignored)) == (people, ignored)
        assert all(mark.box[3] == 90 for mark in labels.marks)


def test_adapt_leaves_a_model_and_labels_that_train_can_read(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("crowdlab.recipes.model_labelling.HubDetector", TruthfulTeacher)
    video, out = own_data.video(tmp_path / "gate.mp4"), tmp_path / "model"
    assert main(["adapt", str(video), f"out={out}", *QUICK]) == 0
    assert "AGAINST MODEL LABELS" in capsys.readouterr().out
    assert json.loads((out / "metrics.json").read_text())["model_labelled"]

    content = json.loads((out / "model-labelled/annotations/instances_default.json").read_text())
    numbers = {image["id"]: int(image["file_name"][6:12]) + 1 for image in content["images"]}
    assert len(numbers) == 6 and np.diff([0, *sorted(numbers.values()), 21]).max() <= 6
    people = [annotation for annotation in content["annotations"] if annotation["category_id"] == 1]
    assert len(people) >= 2 * len(numbers)
    for person in people:
        left, top, width, height = person["bbox"]
        truth = own_data.clip()[numbers[person["image_id"]] - 1][1].people.boxes
        assert iou(np.array([[left, top, left + width, top + height]]), truth).max() > 0.5

    words = [f"data={out / 'model-labelled'}", f"weights={out}", f"out={tmp_path / 'scores'}", "workers=1"]
    assert main(["eval", *words]) == 0
    assert json.loads((tmp_path / "scores/metrics.json").read_text())["model_labelled"]
    assert main(["adapt", str(video), f"out={out}", *QUICK]) == 2


def test_adapt_refuses_footage_in_which_nobody_moves(tiny_detector, tmp_path, capsys):
    video = write_video(tmp_path / "wall.mp4", [np.full((96, 128, 3), 90, np.uint8)] * 12, 5)
    assert main(["adapt", str(video), f"teacher={tiny_detector}", f"out={tmp_path / 'out'}", *QUICK]) == 2
    assert "Nobody was found" in capsys.readouterr().err
    assert not (tmp_path / "out/network.safetensors").exists()


def test_a_hub_detector_can_be_the_source_of_people(tiny_detector, tmp_path):
    words = ["detector=hub", f"detector.model={tiny_detector}", f"out={tmp_path / 'out'}"]
    assert main(["run", str(own_data.video(tmp_path / "gate.mp4")), *words]) == 0
    assert {float(row["count"]) for row in read_csv(tmp_path / "out/frames.csv")} == {1}
    assert np.allclose(np.loadtxt(tmp_path / "out/tracks.txt", delimiter=",")[:, 2:6], (145, 61, 32, 120), atol=0.5)


def test_a_busy_view_is_divided_into_tiles(tiny_detector, monkeypatch):
    monkeypatch.setattr(hub, "_BUSY_PEOPLE", 1)
    frame = Frame(1, 0, np.zeros((500, 1000, 3), np.uint8))
    people = hub.HubDetector(str(tiny_detector), "cpu", 0.5, tiling=2).detect(frame).people
    assert sorted(people.centres_px.round().tolist()) == [[300, 150], [300, 350], [500, 250], [700, 150], [700, 350]]


def test_a_folder_without_a_detector_is_explained(tmp_path, capsys):
    assert main(["adapt", str(own_data.video(tmp_path / "gate.mp4")), f"teacher={tmp_path}", f"out={tmp_path}/o"]) == 2
    assert "Cannot load the model" in capsys.readouterr().err
