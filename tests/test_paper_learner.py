import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.multilayer import MultilayerNeuroFuzzy
from crowdlab.selection.selectors import GeneticSelector, RandomSubset

NAMES = ["energy.a", "shape.b", "motion.c", "slicing.d", "motion.e", "shape.f"]
ROWS = np.random.default_rng(0).uniform(1, 2, (900, 6))
BOTH_HIGH = ((ROWS[:, 0] > 1.5) & (ROWS[:, 1] > 1.5)).astype(int)
ROUGH = MultilayerNeuroFuzzy(tuning_steps=0)


@parametrize_with_checks(
    [MultilayerNeuroFuzzy(tuning_steps=2), GeneticSelector(ROUGH, population=4, generations=1), RandomSubset()],
    expected_failed_checks=lambda _: {"check_sample_weight_equivalence_on_dense_data": "no weights means balanced"},
)
def test_estimators_follow_scikit_learn(estimator, check):
    check(estimator)


def test_seven_rules_over_a_spatial_and_a_temporal_input():
    layers = MultilayerNeuroFuzzy(columns=NAMES).fit(ROWS, BOTH_HIGH).rules_
    assert len({tuple(terms) for terms in layers.terms}) == 7
    assert (layers.mixing != 0).tolist() == [[False, True], [True, False]] * 3
    assert layers.reason(np.full(6, 2.0), NAMES).endswith("the spatial input is high, and the temporal input is high")


def test_rules_and_tuning_both_help():
    def accuracy(**settings):
        return cross_val_score(
            MultilayerNeuroFuzzy(columns=NAMES, **settings), ROWS, BOTH_HIGH, scoring="balanced_accuracy"
        ).mean()

    assert accuracy() > max(0.93, accuracy(rules=2), accuracy(tuning_steps=0))


def test_model_file_keeps_the_five_layers(tmp_path):
    classifier = MultilayerNeuroFuzzy(columns=NAMES).fit(ROWS, BOTH_HIGH)
    AnomalyModel(dict.fromkeys(NAMES, ""), classifier.rules_).save(tmp_path / "m")
    verdict = AnomalyModel.load(tmp_path / "m").judge(dict(zip(NAMES, ROWS[0], strict=True)))
    assert verdict.score == pytest.approx(classifier.predict_proba(ROWS[:1])[0, 1])


def test_selection_keeps_what_informs_and_draws_its_progress():
    selector = GeneticSelector(MultilayerNeuroFuzzy(tuning_steps=0, columns=NAMES), price_per_column=0.02).fit(
        ROWS, BOTH_HIGH
    )
    assert selector.get_feature_names_out(NAMES).tolist() == NAMES[:2]
    assert (np.diff(selector.history_[:, 0]) >= 0).all()
    assert selector.draw().any()


def test_selection_is_not_fooled_by_a_column_that_names_the_clip():
    groups = np.repeat(np.arange(12), 20)
    labels, rng = groups % 2, np.random.default_rng(0)
    rows, selector = (
        np.column_stack([groups, labels + rng.normal(0, 0.4, 240)]),
        GeneticSelector(DecisionTreeClassifier(random_state=0)),
    )
    assert selector.fit(rows, labels, groups).get_support()[1]
    order = rng.permutation(240)
    assert selector.fit(rows[order], labels[order]).get_support().tolist() == [True, False]


def test_both_work_in_a_scikit_learn_pipeline():
    rows = ROWS[:, [0, 2, 3, 1]]
    assert (
        make_pipeline(GeneticSelector(ROUGH), MultilayerNeuroFuzzy()).fit(rows, BOTH_HIGH).score(rows, BOTH_HIGH) > 0.85
    )
