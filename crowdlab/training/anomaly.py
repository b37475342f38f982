"""Fits the anomaly model: genetic selection of columns, then the neuro-fuzzy classifier."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, UNLABELLED, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.neuro_fuzzy import NeuroFuzzyClassifier
from crowdlab.pipeline import Pipeline
from crowdlab.selection.genetic import GeneticSelector

_REACTION_S = 0.4
"""Just after a label changes, the past does not yet show it, so those rows teach nothing."""
_MIN_CROWD = 4
_SELECTION_ROWS = 3000
_PRICE_PER_COLUMN = 2e-4


@dataclass(frozen=True)
class ClipRows:
    """The descriptor rows of one clip."""

    place: str
    times_s: np.ndarray
    values: np.ndarray
    labels: np.ndarray


def describe(clip: LabelledClip, pipeline: Pipeline) -> ClipRows:
    results = (result for result in pipeline.run(clip.frames()) if result.features)
    table = np.array([[r.frame.time_s, len(r.people), *(r.features or {}).values()] for r in results])
    times_s, people = table[:, 0], table[:, 1]
    labels = clip.labels_at(times_s)
    settled = labels == clip.labels_at((times_s - _REACTION_S).clip(0))
    # Labels go on after a crowd has fled, and an empty view is not what should raise an alarm.
    usable = settled & ((labels == NORMAL) | (people >= _MIN_CROWD))
    return ClipRows(clip.place, times_s, table[:, 2:], np.where(usable, labels, UNLABELLED))


def fit(
    data_sets: list[list[ClipRows]], meanings: dict[str, str], *, false_alarm_cost: float = 4.0, seed: int = 0
) -> AnomalyModel:
    """Each data set weighs the same, and within it the normal rows weigh `false_alarm_cost` times the abnormal."""
    clips = [clip for data_set in data_sets for clip in data_set]
    values = np.concatenate([clip.values for clip in clips])
    labels = np.concatenate([clip.labels for clip in clips])
    places = np.concatenate([[clip.place] * len(clip.labels) for clip in clips])
    weights = np.concatenate([_weights(data_set, false_alarm_cost) for data_set in data_sets])
    known = labels != UNLABELLED
    values, labels, places, weights = values[known], labels[known], places[known], weights[known]

    sample = np.random.default_rng(seed).choice(len(labels), _SELECTION_ROWS, p=weights / weights.sum())
    chosen = _select(values[sample], labels[sample], places[sample], seed)
    rules = NeuroFuzzyClassifier().fit(values[:, chosen], labels, weights).rules_
    return AnomalyModel(
        {name: words for (name, words), kept in zip(meanings.items(), chosen, strict=True) if kept}, rules
    )


def _weights(clips: list[ClipRows], false_alarm_cost: float) -> np.ndarray:
    labels = np.concatenate([clip.labels for clip in clips])
    normal, abnormal = labels == NORMAL, labels == ABNORMAL
    return false_alarm_cost * normal / max(normal.sum(), 1) + abnormal / max(abnormal.sum(), 1)


def _select(values: np.ndarray, labels: np.ndarray, places: np.ndarray, seed: int) -> np.ndarray:
    """Fitness is the squared error on places that the rules were not fitted to."""
    folds = list(GroupKFold(3).split(values, groups=places))

    def fitness(chosen: np.ndarray) -> float:
        error = 0.0
        for train, test in folds:
            classifier = NeuroFuzzyClassifier(tuning_steps=0)
            classifier.fit(values[np.ix_(train, chosen)], labels[train], np.ones(len(train)))
            error += np.sum((classifier.rules_.score(values[np.ix_(test, chosen)]) - labels[test]) ** 2)
        return -error / len(labels) - _PRICE_PER_COLUMN * chosen.sum()

    return GeneticSelector(seed=seed).select(values.shape[1], fitness)
