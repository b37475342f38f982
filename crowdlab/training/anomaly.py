"""Fits the anomaly model: genetic selection of columns, then the neuro-fuzzy classifier."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, UNLABELLED, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.neuro_fuzzy import NeuroFuzzyClassifier
from crowdlab.pipeline import Pipeline
from crowdlab.records import Features
from crowdlab.selection.genetic import GeneticSelector

_REACTION_S, _REACTION_FRAMES = 0.7, 4.5
"""For this long after a label changes, the descriptors cannot show it yet, so those rows teach nothing."""
_URGENT_S = 0.7
_EASY_WEIGHT, _MINING_ROUNDS = 0.02, 3
_MIN_CROWD = 5
_FITTING_ROWS, _SELECTION_ROWS = 12_000, 5_000
_PRICE_PER_COLUMN = 2e-4


@dataclass(frozen=True)
class ClipRows:
    """The latest descriptor row at each frame of a clip. Only those that are fit to learn from have labels."""

    place: str
    times_s: np.ndarray
    values: np.ndarray
    labels: np.ndarray


def describe(clip: LabelledClip, pipeline: Pipeline) -> ClipRows:
    rows, features = [], Features()
    for result in pipeline.run(clip.frames()):
        features = result.features or features
        rows.append([result.frame.time_s, len(result.people), result.features is not None, *features.values()])
    table = np.array(rows)
    times_s, people, fresh = table[:, :3].T
    labels = clip.labels_at(times_s)
    settled = labels == clip.labels_at(
        (times_s - max(_REACTION_S, _REACTION_FRAMES * times_s[-1] / len(times_s))).clip(0)
    )
    # Labels go on after a crowd has fled, and an empty view is not what should raise an alarm.
    usable = (fresh == 1) & settled & ((labels == NORMAL) | (people >= _MIN_CROWD))
    return ClipRows(clip.place, times_s, table[:, 3:], np.where(usable, labels, UNLABELLED))


def fit(
    data_sets: list[list[ClipRows]],
    meanings: dict[str, str],
    *,
    false_alarm_cost: float = 2.5,
    noise_share: float = 1.0,
    seed: int = 0,
) -> AnomalyModel:
    """Each data set weighs the same, and the normal rows together weigh `false_alarm_cost` times the abnormal."""
    clips = [clip for data_set in data_sets for clip in data_set]
    values = np.concatenate([clip.values for clip in clips])
    labels = np.concatenate([clip.labels for clip in clips])
    places = np.concatenate([[clip.place] * len(clip.labels) for clip in clips])
    weights = np.concatenate([_weights(data_set) for data_set in data_sets])
    known = labels != UNLABELLED
    values, labels, places, weights = values[known], labels[known], places[known], weights[known]

    # Nearly all calm rows are easy, and one hard moment is a false alarm, so rough fits seek those out.
    calm = labels == NORMAL
    even, hardness = weights.copy(), np.full(calm.sum(), _EASY_WEIGHT)
    for _ in range(_MINING_ROUNDS):
        rough = NeuroFuzzyClassifier(tuning_steps=0).fit(values, labels, weights)
        hardness += rough.rules_.score(values[calm]) ** 2
        weights[calm] = even[calm] * hardness * false_alarm_cost * even[~calm].sum() / (even[calm] @ hardness)

    # Noise stands in for other cameras: it keeps the rules well clear of calm rows, and off fragile columns.
    rng = np.random.default_rng(seed)
    drawn = rng.choice(len(labels), _FITTING_ROWS, p=weights / weights.sum())
    noise = noise_share * values[calm].std(axis=0) * rng.standard_normal((len(drawn), values.shape[1]))
    values, labels, places = values[drawn] + noise, labels[drawn], places[drawn]

    chosen = _select(values[:_SELECTION_ROWS], labels[:_SELECTION_ROWS], places[:_SELECTION_ROWS], seed)
    rules = NeuroFuzzyClassifier().fit(values[:, chosen], labels, np.ones(len(labels))).rules_
    return AnomalyModel(
        {name: words for (name, words), kept in zip(meanings.items(), chosen, strict=True) if kept}, rules
    )


def _weights(clips: list[ClipRows]) -> np.ndarray:
    labels = np.concatenate([clip.labels for clip in clips])
    normal, abnormal = labels == NORMAL, np.concatenate([_urgency(clip) for clip in clips])
    return normal / max(normal.sum(), 1) + abnormal / max(abnormal.sum(), 1e-9)


def _urgency(clip: ClipRows) -> np.ndarray:
    """The weight of abnormal rows. An alarm is worth most early on, so it fades from the first of them."""
    abnormal = clip.labels == ABNORMAL
    since_s = (clip.times_s - clip.times_s[abnormal.argmax()]).clip(0)
    return abnormal * (0.1 + np.exp(-since_s / _URGENT_S))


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
