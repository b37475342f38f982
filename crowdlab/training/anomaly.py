"""Fits an anomaly model for alarms on unseen cameras, where a false one costs more than a late one."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, UNLABELLED, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.selection.selectors import narrowed
from crowdlab.training.description import Description
from crowdlab.training.learner import Learner

_REACTION_S, _REACTION_FRAMES = 0.7, 4.5
"""For this long after a label changes, the descriptors cannot show it yet, so those rows teach nothing."""
_URGENT_S = 0.7
_FALSE_ALARM_COST = 2.5
"""The normal rows together weigh this many times the abnormal."""
_EASY_WEIGHT, _MINING_ROUNDS = 0.02, 3
_MIN_CROWD = 5
_FITTING_ROWS, _SELECTION_ROWS = 12_000, 5_000


@dataclass(frozen=True)
class ClipRows:
    """The latest descriptor row at each frame of a clip. Only those that are fit to learn from have labels."""

    place: str
    times_s: np.ndarray
    values: np.ndarray
    labels: np.ndarray


def rows_to_learn(clip: LabelledClip, description: Description, min_people: int = _MIN_CROWD) -> ClipRows:
    times_s = description.times_s
    labels = clip.labels_at(times_s)
    settled = labels == clip.labels_at(
        (times_s - max(_REACTION_S, _REACTION_FRAMES * times_s[-1] / len(times_s))).clip(0)
    )
    # Labels go on after a crowd has fled, and an empty view is not what should raise an alarm.
    usable = description.is_fresh & settled & ((labels == NORMAL) | (description.people >= min_people))
    return ClipRows(clip.place, times_s, description.values, np.where(usable, labels, UNLABELLED))


def fit(
    data_sets: list[list[ClipRows]], meanings: dict[str, str], learner: Learner, *, noise_share: float = 1.0
) -> AnomalyModel:
    """Each data set weighs the same. `noise_share` is of each column's spread over the normal rows."""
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
        rough = clone(learner.selector.estimator).fit(values, labels, weights)
        hardness += rough.rules_.score(values[calm]) ** 2
        weights[calm] = even[calm] * hardness * _FALSE_ALARM_COST * even[~calm].sum() / (even[calm] @ hardness)

    # Noise stands in for other cameras: it keeps the rules well clear of calm rows, and off fragile columns.
    rng = np.random.default_rng(learner.seed)
    drawn = rng.choice(len(labels), _FITTING_ROWS, p=weights / weights.sum())
    noise = noise_share * values[calm].std(axis=0) * rng.standard_normal((len(drawn), values.shape[1]))
    values, labels, places = values[drawn] + noise, labels[drawn], places[drawn]

    few = np.s_[:_SELECTION_ROWS]
    chosen = learner.selector.fit(values[few], labels[few], places[few], np.ones(_SELECTION_ROWS)).get_support()
    rules = narrowed(learner.classifier, chosen).fit(values[:, chosen], labels, np.ones(len(labels))).rules_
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
