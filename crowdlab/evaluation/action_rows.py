"""CHLAC rows of clips, the model fitted to them, and its answers."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.weizmann import Performance
from crowdlab.classifiers.action_model import ActionModel
from crowdlab.descriptors.chlac import MIRRORED
from crowdlab.evaluation.baselines import MAJORITY
from crowdlab.evaluation.result import Evaluation
from crowdlab.metrics.classification import class_scores, confusion, confusions, label_scores
from crowdlab.records import Frame

_WARMING_ROWS = 3
"""A cube takes four pictures."""


def rows_of(frames: Iterable[Frame], settings: Settings) -> np.ndarray:
    pipeline = pipeline_from(settings, anomaly=None, watchers={})
    rows = [list(result.features.values()) for result in pipeline.run(frames) if result.features]
    return np.array(rows)[_WARMING_ROWS:]


def fitted(actions: list[str], rows: list[np.ndarray], settings: Settings) -> ActionModel:
    """From each clip's action and rows."""
    by_action: dict[str, list[np.ndarray]] = defaultdict(list)
    for action, own in zip(actions, rows, strict=True):
        by_action[action] += [own, own[:, MIRRORED]] if settings["mirror"] else [own]
    return stage_from(
        settings, "classifier", rows={name: np.concatenate(by_action[name]) for name in sorted(by_action)}
    )


def recognised(model: ActionModel, rows: np.ndarray) -> str:
    """The action of a whole clip: the one that is nearest to its rows in sum."""
    return model.names[int(model.action_distances(rows).sum(axis=1).argmin())]


def held_out(
    actions: list[str], rows: list[np.ndarray], folds: list, settings: Settings
) -> tuple[list[str], list[str], dict]:
    """Each clip's action by the model fitted without its fold, by the trivial method, and those models by fold."""
    models, answers, trivial = {}, [], []
    amounts = np.log([own[:, 0].mean() + 1e-9 for own in rows])
    for index, fold in enumerate(folds):
        others = [other for other in range(len(folds)) if folds[other] != fold]
        if fold not in models:
            models[fold] = fitted([actions[i] for i in others], [rows[i] for i in others], settings)
        answers.append(recognised(models[fold], rows[index]))
        trivial.append(actions[others[int(np.abs(amounts[others] - amounts[index]).argmin())]])
    return answers, trivial, models


def evaluation_of(
    actions: list[str], answers: list[str], trivial: list[str] | None, protocol: str, words: str
) -> Evaluation:
    names = sorted({*actions, *answers})
    truth = np.searchsorted(names, actions)

    def counts(given: list[str]) -> np.ndarray:
        return confusion(truth=truth, predicted=np.searchsorted(names, given), classes=len(names))

    baselines = {MAJORITY: [max(names, key=actions.count)] * len(actions)}
    baselines |= {"nearest clip by amount of motion": trivial} if trivial else {}
    return Evaluation(
        protocol,
        words,
        label_scores(counts(answers)),
        {name: label_scores(counts(given)) for name, given in baselines.items()},
        [],
        classes=dict(zip(names, class_scores(counts(answers)), strict=False)),
        confusion=counts(answers).tolist(),
    )


def by_frame(evaluation: Evaluation, clips: list[Performance], answers: list[str], names: list[str]) -> Evaluation:
    """With each clip's answer as the prediction for all its frames. A clip is tallied once, on its first."""
    rows = [
        (clip.name, number + 1, names.index(clip.action), names.index(answer))
        for clip, answer in zip(clips, answers, strict=True)
        for number in range(len(clip.masks))
    ]
    numbers, truth, given = np.array([row[1:] for row in rows]).T
    counts = confusions(truth=truth, predicted=given, classes=len(names)) * (numbers == 1)[:, None, None]
    return replace(evaluation, predictions=list(rows), tallies={"confusion": counts})
