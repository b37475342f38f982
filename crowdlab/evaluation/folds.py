"""Anomaly detection by cross-validation: UMN and MED."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.metrics import roc_curve
from threadpoolctl import threadpool_limits

from crowdlab.assembly import Settings, learner_from
from crowdlab.benchmarks.clips import NORMAL, UNLABELLED, ClipSet
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import FLOW, MAJORITY
from crowdlab.evaluation.frame_table import Answers, FrameTable, above
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.workers import in_parallel

_RANDOM_FOLDS = 5
_SETTLING_S = 0.5
_WARMING_S = 6
"""Until their memories fill, descriptors might show that a clip has just begun, and clips begin calmly."""


def _by_clip(table: FrameTable) -> np.ndarray:
    return table.clip_index


def _by_place(table: FrameTable) -> np.ndarray:
    return table.places


def _by_chance(table: FrameTable) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(table.labels)) % _RANDOM_FOLDS


PROTOCOLS: dict[str, tuple[Callable[[FrameTable], np.ndarray], str]] = {
    "leave-one-clip-out": (_by_clip, "Each clip is scored by a model fitted to the others"),
    "leave-one-scene-out": (_by_place, "Each scene is scored by a model fitted to the others"),
    "five-fold": (_by_place, "Five folds of whole videos, by number modulo 5"),
    "leaky-frames": (_by_chance, "LEAKY: five folds of random frames, so near copies of a test frame are trained on"),
}
"""What gives each frame its fold, which no seed changes, and the protocol in words."""


def score(data: ClipSet, settings: Settings, protocols: list[str]) -> Evaluation:
    one_of("protocol", settings["protocol"], protocols)
    chosen = np.s_[::2] if settings["split"] == "val" else np.s_[:]
    table = FrameTable.of(data.clips[chosen], data.classes, settings)
    fold_of, words = PROTOCOLS[settings["protocol"]]
    folds = fold_of(table)
    if len(tests := [folds == fold for fold in np.unique(folds)]) < 2:
        raise InputError(f"protocol={settings['protocol']} leaves nothing to learn from: the clips make a single fold.")
    fitted = in_parallel(partial(_fit_and_predict, table=table, settings=settings), tests, settings["workers"], "folds")
    chances = np.zeros((len(folds), len(data.classes)))
    for test, (fold_chances, _) in zip(tests, fitted, strict=True):
        chances[test] = fold_chances
    answers = Answers(chances.argmax(axis=1), 1 - chances[:, NORMAL])

    words += "; odd-numbered clips only" if settings["split"] == "val" else ""
    words += f"; {settings['labels']} labels, caption blanked" if "labels" in settings else ""
    words += f"; {len(data.classes)} classes; frames pooled. The design was developed on this set."
    parts = table.scores_by_place(answers)
    parts[f"over {_SETTLING_S} s after a change of label"] = table.scores(answers, where=_is_settled(table))
    if (is_warm := (table.times_s > _WARMING_S) & (table.labels != UNLABELLED)).any():
        parts[f"over {_WARMING_S} s into a clip"] = table.scores(answers, where=is_warm)
    for name, labellings in data.other_labels.items():
        clips = [replace(clip, labels=labels) for clip, labels in zip(table.clips, labellings[chosen], strict=True)]
        labels = _labels_at(replace(table, clips=clips), table.times_s)
        parts[f"against {name} labels"] = table.scores(answers, labels=labels)
    kept = dict(zip(table.columns, np.mean([support for _, support in fitted], axis=0).tolist(), strict=True))
    evaluation = table.evaluation(answers, trivial := _trivial(table, tests), settings, words)
    evaluation.baselines |= {f"{FLOW}, {place}": own for place, own in table.scores_by_place(trivial[FLOW]).items()}
    return replace(evaluation, parts=parts, kept_columns=kept, features=table.features(folds))


def _is_settled(table: FrameTable) -> np.ndarray:
    """A causal method cannot know of a change at once. This shows how much of its error that explains."""
    return _labels_at(table, (table.times_s - _SETTLING_S).clip(0)) == table.labels


def _labels_at(table: FrameTable, times_s: np.ndarray) -> np.ndarray:
    """Given a time in its own clip for each row."""
    return np.concatenate([clip.labels_at(times_s[rows]) for clip, rows in table.each_clip()])


def _fit_and_predict(test: np.ndarray, table: FrameTable, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """The chances of each class on the test frames, and the columns chosen."""
    train, learner = ~test & (table.labels != UNLABELLED), learner_from(settings, table.columns)
    # Threads only slow such small sums down, and would make their last digits depend on the machine.
    with threadpool_limits(1):
        try:
            learner.fit(table.values[train], table.labels[train], table.clip_index[train])
        except (TypeError, ValueError) as error:
            raise InputError(f"Cannot fit the selector or the classifier: {error}") from error
        return learner.chances(table.values[test], len(table.classes)), learner.chosen


def _trivial(table: FrameTable, tests: list[np.ndarray]) -> dict[str, Answers]:
    """Fitted inside the same folds. Flow above its best threshold means the commonest abnormal class."""
    (majority, commonest), thresholds = np.zeros((2, len(table.labels)), int), np.zeros(len(table.labels))
    for test in tests:
        train = ~test & (table.labels != UNLABELLED)
        counts = np.bincount(table.labels[train])
        majority[test], commonest[test] = counts.argmax(), 1 + counts[1:].argmax()
        false_rate, true_rate, levels = roc_curve(table.labels[train] != NORMAL, table.flow[train])
        thresholds[test] = levels[1 + np.argmax((true_rate - false_rate)[1:])]
    return {
        MAJORITY: Answers(majority, (majority != NORMAL).astype(float)),
        FLOW: above(table.flow, thresholds, commonest),
    }
