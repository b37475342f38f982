"""The models that `train` fits to one site: voting rules, and normal rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.normal_rows import NormalRows
from crowdlab.classifiers.voting import VotingNeuroFuzzy
from crowdlab.storage import model_files

ROWS = np.random.default_rng(0).uniform(0, 1, (600, 3))
MEANINGS = {"a": "speed", "b": "noise", "movers.c": "traffic"}


def reloaded(rules, folder):
    AnomalyModel(MEANINGS, rules).save(folder / "model")
    return AnomalyModel.load(folder / "model")


def judged(model, *row):
    return model.judge(dict(zip(MEANINGS, row, strict=True)))


def test_votes_learn_three_classes_one_of_which_lies_at_both_extremes():
    labels = np.where(np.abs(ROWS[:, 0] - 0.5) > 0.35, 2, ROWS[:, 2] > 0.5)
    assert cross_val_score(VotingNeuroFuzzy(), ROWS, labels, cv=3, scoring="balanced_accuracy").mean() > 0.9


def test_saved_votes_score_as_the_classifier_does_and_name_the_loudest(tmp_path):
    classifier = VotingNeuroFuzzy().fit(ROWS, 2 * ROWS[:, 0] - ROWS[:, 2] > 0.8)
    model = reloaded(classifier.rules_, tmp_path)
    assert model.scores(ROWS, list(MEANINGS)) == pytest.approx(classifier.predict_proba(ROWS)[:, 1])
    assert judged(model, 1, 0.5, 0).reason == "speed is high, and traffic is low"


@given(st.floats(0.01, 1000), st.floats(-100, 100))
def test_votes_ignore_units_and_a_constant_column(scale, shift):
    labels, rows = ROWS[:60, 0] > 0.7, ROWS[:60]
    others = np.column_stack([scale * rows + shift, np.full(60, 3.0)])
    first, second = (VotingNeuroFuzzy().fit(x, labels).predict_proba(x) for x in (rows, others))
    assert first == pytest.approx(second, abs=0.01)


def test_a_speed_is_novel_only_above_its_limit(tmp_path):
    model = reloaded(NormalRows(ROWS, np.array(4.0), np.array([False, False, True])), tmp_path)
    assert judged(model, 0.5, 0.5, -9).score == judged(model, 0.5, 0.5, 0).score < 0.5
    for row, reason in (((0.5, 0.5, 2), "traffic is higher"), ((-2, 0.5, 0.5), "speed is lower")):
        assert judged(model, *row).score > 0.5
        assert judged(model, *row).reason == f"{reason} than in normal footage"


def test_normal_rows_of_format_version_2_score_as_they_did(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_files, "FORMAT_VERSION", 2)
        arrays = {"rows": np.array([[-1.0, 0, 5], [1, 0, 5]]), "boundary": np.array(1.0)}
        model_files.write_model(tmp_path / "model", "anomaly", {"columns": list(MEANINGS.items())}, arrays)
    reloaded_twice = reloaded(AnomalyModel.load(tmp_path / "model").rules, tmp_path)
    assert judged(reloaded_twice, 3, 0, 5).score == 0.75  # two and four deviations away
