import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from crowdlab.assembly import learner_from, settings_from
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.fuzzy_rules import ANY, FuzzyRules, memberships
from crowdlab.classifiers.neuro_fuzzy import NeuroFuzzyClassifier
from crowdlab.selection.search import GeneticSearch, adaptive_rate
from crowdlab.training import anomaly

ROWS = np.random.default_rng(0).uniform(0, 1, (900, 4))
BOTH_HIGH = ((ROWS[:, 0] > 0.6) & (ROWS[:, 2] > 0.5)).astype(int)


@pytest.fixture(scope="module")
def classifier():
    return NeuroFuzzyClassifier().fit(ROWS, BOTH_HIGH)


def test_memberships_are_shoulders_and_a_triangle():
    degrees = memberships(np.array([[-5], [0.5], [1], [2], [9]]), np.array([[0, 1, 3]]))[:, 0]
    assert degrees[:, 0].tolist() == [1, 0.5, 0, 0, 0]
    assert (degrees[:, 1] - degrees[:, 0]).tolist() == [0, 0.5, 1, 0.5, 0]
    assert degrees[:, 3].tolist() == [0, 0, 0, 0.5, 1]


def test_classifier_learns_a_conjunction():
    assert cross_val_score(NeuroFuzzyClassifier(), ROWS, BOTH_HIGH, cv=3, scoring="balanced_accuracy").mean() > 0.95


def test_tuning_lowers_the_error(classifier):
    def error(fitted):
        misses = (fitted.predict_proba(ROWS)[:, 1] - BOTH_HIGH) ** 2
        return misses[BOTH_HIGH == 0].mean() + misses[BOTH_HIGH == 1].mean()

    assert error(classifier) < error(NeuroFuzzyClassifier(tuning_steps=0).fit(ROWS, BOTH_HIGH))


@given(st.lists(st.floats(-1, 2), min_size=4, max_size=4), st.lists(st.floats(0, 1), min_size=4, max_size=4))
def test_more_agitation_never_lowers_the_score(classifier, row, rise):
    before, after = classifier.predict_proba(np.array([row, np.add(row, rise)]))[:, 1]
    assert 0 <= before <= after + 1e-12 <= 1


def test_reason_names_the_rule_that_fired_after_a_round_trip(tmp_path):
    terms = np.array([[3, ANY], [2, 3], [0, 0]])
    rules = FuzzyRules(np.array([[0.0, 1, 2]] * 2), terms, np.ones(3), np.array([True, True, False]))
    AnomalyModel({"z": "speed", "a": "spread"}, rules).save(tmp_path / "m")
    model = AnomalyModel.load(tmp_path / "m")
    assert model.judge({"z": 2, "a": 0}).reason == "rule 1: speed is high"
    assert model.judge({"z": 1, "a": 2}).reason == "rule 2: speed is medium or high, and spread is high"
    assert model.judge({"z": 0, "a": 0}).score == 0


@pytest.mark.parametrize(("fitness", "rate"), [(0.2, 0.7), (0.5, 0.7), (0.75, 0.4), (1.0, 0.0)])
def test_adaptive_rate_spares_the_fittest(fitness, rate):
    assert adaptive_rate(fitness=fitness, mean=0.5, best=1.0, above_mean=0.8, otherwise=0.7) == pytest.approx(rate)


def search(generations):
    return GeneticSearch(20, generations, (1.0, 1.0), (0.12, 0.12), seed=0)


def test_genetic_search_finds_a_planted_subset_and_leaves_global_state_alone():
    wanted, state = np.arange(12) % 4 == 0, random.getstate()
    assert np.array_equal(search(30).run(12, lambda genes: (genes == wanted).sum())[0], wanted)
    assert random.getstate() == state


def test_genetic_search_survives_flat_fitness():
    assert search(12).run(3, lambda _: 0.1)[0].any()


def test_fitting_selects_the_informative_columns():
    parts = np.array_split(np.arange(len(ROWS)), 3)
    clips = [anomaly.ClipRows(f"place {n}", part / 10, ROWS[part], BOTH_HIGH[part]) for n, part in enumerate(parts)]
    model = anomaly.fit([clips], {name: name for name in "abcd"}, learner_from(settings_from(), list("abcd")))
    assert {"a", "c"} <= set(model.meanings) != set("abcd")
