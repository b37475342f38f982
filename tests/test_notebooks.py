"""Each lesson runs in a real kernel, without data, and shows what it says that it does."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from footage import people_at
from nbclient import NotebookClient

import crowdlab
from crowdlab import conversions

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SHOWN = {
    "quick_start": (r"Alarm at 4\.", 2),
    "paper_stages": (r"Score when calm: 0\.[0-4]\d; in the panic: (0\.[5-9]|1)", 11),
    "reproduce_tables": (r"2 done, 0 failed", 1),
    "train_own_footage": (r"Mean count: [5-9]", 1),
}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_it_runs(path, tmp_path):
    notebook = NotebookClient(nbformat.read(path, 4), timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs, (words, pictures) = [out for cell in notebook.cells for out in cell.get("outputs", [])], SHOWN[path.stem]
    assert re.search(words, "".join(out.get("text", "") for out in outputs))
    assert sum(any(kind.startswith("image/") for kind in out.get("data", {})) for out in outputs) == pictures
    assert not re.search(r"from crowdlab\b", path.read_text(encoding="utf-8")), "lessons use only the public names"


def test_results_convert_to_pandas(tmp_path):
    (rows := tmp_path / "rows.txt").write_text("".join(f"{n},-1,{11 + n},21,30,80,0.9\n" for n in range(1, 11)))
    results = list(crowdlab.analyze(detections=rows, fps=10))
    frames, people, features, events = (
        crowdlab.to_pandas(results, name) for name in ("frames", "people", "features", "events")
    )
    assert frames[["frame", "count"]].to_numpy().tolist() == [[r.frame.number, r.count] for r in results]
    assert people.iloc[-1][["frame", "x1", "y1", "x2", "y2"]].tolist() == [10, *results[-1].people.boxes[0]]
    assert features.iloc[-1]["energy.mean"] == results[-1].features["energy.mean"]
    assert (len(events), events.columns[0]) == (0, "kind")


def test_people_convert_to_supervision():
    people = people_at((50, 120), (90, 140))
    assert (crowdlab.to_supervision(people).tracker_id, len(crowdlab.to_supervision(crowdlab.People.nobody()))) == (
        None,
        0,
    )
    people.ids = np.array([4, 9])
    detections = crowdlab.to_supervision(people)
    assert (detections.xyxy.tolist(), detections.tracker_id.tolist()) == (people.boxes.tolist(), [4, 9])


def test_a_missing_library_names_its_extra():
    with pytest.raises(crowdlab.InputError, match=re.escape('pip install ".[notebooks]"')):
        conversions.library("not_installed")
