import json

import cv2
import numpy as np
import pytest
import torch
import transformers
from footage import read_csv, write_video

from crowdlab.cli import main


def spotted(side_px=100):
    rows, columns = np.indices((side_px, side_px)) % 20 - 10
    return np.repeat(np.uint8(40 + 200 * (np.hypot(rows, columns) < 5))[..., None], 3, axis=2)


@pytest.fixture
def footage(tmp_path):
    """Three seconds of an empty view, and two with the thing moving at the bottom left."""
    (tmp_path / "thing é").mkdir()
    cv2.imencode(".png", spotted())[1].tofile(tmp_path / "thing é/=one.PNG")
    images = [np.full((240, 320, 3), 130, np.uint8) for _ in range(50)]
    for step, image in enumerate(images[30:]):
        image[130:230, 10 + step : 110 + step] = spotted()
    return ["run", str(write_video(tmp_path / "a.mp4", images)), "method=mfpm", f"out={tmp_path}/out"]


@pytest.fixture
def tiny_model(tmp_path):
    torch.manual_seed(0)
    config = transformers.Dinov2Config(hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    transformers.Dinov2Model(config).save_pretrained(tmp_path / "model")
    return ["matcher=learned", f"matcher.model={tmp_path}/model"]


@pytest.mark.parametrize("is_learned", [False, True])
def test_the_thing_is_found_in_its_quadrant(footage, tiny_model, tmp_path, is_learned):
    settings = [*tiny_model, "matcher.threshold=0.6"] if is_learned else ["matcher.threshold=0.8"]
    assert main([*footage, f"examples={tmp_path}/thing é", *settings]) == 0
    (event,) = read_csv(tmp_path / "out/events.csv")
    assert (event["kind"], float(event["start_s"])) == ("unusual_object", 3)
    assert float(event["x"]) < 160 < float(event["y"]) + 40
    summary = json.loads((tmp_path / "out/summary.json").read_bytes())
    assert summary["matches"] == [{"frames_considered": 11, "frames_matched": 10, "ratio": 0.9091}]
    assert summary["match_matrix"][0]["bottom_left"] == 10
    assert summary["match_matrix"][0]["top_right"] == 0


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "1 to 1000 pictures"), (b"", "cannot be decoded"), ("plain", "too plain")]
)
def test_bad_examples_are_refused(footage, tmp_path, capsys, content, cause):
    (tmp_path / "bad").mkdir()
    if content is not None:
        (tmp_path / "bad/a.png").write_bytes(content and cv2.imencode(".png", np.zeros((9, 9), np.uint8))[1].tobytes())
    assert main([*footage, f"examples={tmp_path}/bad"]) == 2
    assert cause in capsys.readouterr().err
