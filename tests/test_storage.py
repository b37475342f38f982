import pickle

import numpy as np
import pytest
from footage import people_at

from crowdlab import InputError
from crowdlab.segmentation.given import GivenDetections
from crowdlab.storage import model_files, mot_rows
from crowdlab.storage.atomic import replacing


def table_of(tmp_path, text):
    (tmp_path / "rows.txt").write_bytes(text.encode())
    return mot_rows.read_table(tmp_path / "rows.txt")


def test_mot_rows_count_from_one(tmp_path):
    text = mot_rows.format_rows(3, people_at((20, 100)))
    assert text == "3,-1,1.00,1.00,40.00,100.00,0.900,-1,-1,-1\n"
    assert table_of(tmp_path, text).tolist() == [[3, -1, 0, 0, 40, 100, 0.9]]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff1,-1,11.5,21,30,80,0.9\r\n\r\n,,,,,,\r\n",
        "Gate camera\nFrame;Id;X;Y;W;H;Score\n1;-1;11,5;21;30;80;0,9\n",
        "1\t-1\t11.5\t21\t30\t80\t0.9\n",
        "1 -1  11.5 21 30 80 0.9\n",
        '"1","-1","11.5","21","30","80","0.9"',
        '1,-1,"11,5",21,30,80,"0,9"',
    ],
)
def test_mot_rows_as_people_save_them(tmp_path, text):
    assert table_of(tmp_path, text).tolist() == [[1, -1, 10.5, 20, 40.5, 100, 0.9]]


@pytest.mark.parametrize("row", ["2,1,1,1,5", "2,1,1,1,5,nan,1", "0,1,1,1,5,5,1", "2,1,1,1,-5,5,1", "x,1,1,1,5,5,1"])
def test_bad_mot_row_is_named(tmp_path, row):
    with pytest.raises(InputError, match="line 2"):
        table_of(tmp_path, f"1,1,1,1,5,5,1\n{row}\n")


def test_scores_that_are_not_probabilities_keep_their_order(tmp_path):
    table_of(tmp_path, "1,-1,1,1,5,5,93\n1,-1,9,1,5,5,-2\n")
    scores = GivenDetections(tmp_path / "rows.txt").detect(type("F", (), {"number": 1})).people.scores
    assert 1 >= scores[0] > scores[1] >= 0.5


def test_model_file_round_trip_keeps_strided_arrays(tmp_path):
    array = np.arange(6.0).reshape(2, 3).T
    model_files.write_model(tmp_path / "m", "anomaly", {"a": 1}, {"x": array})
    settings, arrays = model_files.read_model(tmp_path / "m", "anomaly")
    assert settings == {"a": 1}
    assert np.array_equal(arrays["x"], array)


def test_foreign_model_files_are_refused(tmp_path, monkeypatch):
    (tmp_path / "pickle").write_bytes(pickle.dumps({}))
    with pytest.raises(InputError, match="not a crowdlab model"):
        model_files.read_model(tmp_path / "pickle", "network")
    with monkeypatch.context() as patch:
        patch.setattr(model_files, "FORMAT_VERSION", 99)
        model_files.write_model(tmp_path / "future", "network", {}, {})
    with pytest.raises(InputError, match="newer crowdlab"):
        model_files.read_model(tmp_path / "future", "network")


def test_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(RuntimeError), replacing(tmp_path / "a") as scratch:
        scratch.write_text("new")
        raise RuntimeError
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
