"""Every frame of a set of labelled clips in one table, and the scores of predictions for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from crowdlab.assembly import Settings, stage_from
from crowdlab.benchmarks.clips import NORMAL, UNLABELLED, LabelledClip
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import FLOW, MAJORITY
from crowdlab.evaluation.descriptions import described, flow_baseline
from crowdlab.evaluation.result import Evaluation, Scores
from crowdlab.evaluation.workers import in_parallel
from crowdlab.metrics.alarms import Timeline, alarm_scores
from crowdlab.metrics.classification import class_scores, confusion, confusions, label_scores, ranking_scores
from crowdlab.records import People, Verdict

_MAX_SHORTFALL_S = 1.0
"""A clip may end this long before its labels do."""
NORMAL_SHARE = 0.95
"""Of the normal frames lies under a threshold that is set from them alone."""


@dataclass(frozen=True)
class Answers:
    """For each frame of a table."""

    labels: np.ndarray
    scores: np.ndarray
    """Higher is more abnormal, and 0.5 is the boundary."""
    levels: np.ndarray | None = None
    """What frames are ranked by, where scores come from a threshold that differs between folds."""


@dataclass(frozen=True)
class FrameTable:
    clips: list[LabelledClip]
    classes: tuple[str, ...]
    columns: list[str]
    clip_index: np.ndarray
    times_s: np.ndarray
    labels: np.ndarray
    values: np.ndarray
    flow: np.ndarray
    problems: list[str]

    @classmethod
    def of(cls, clips: list[LabelledClip], classes: tuple[str, ...], settings: Settings) -> "FrameTable":
        columns = list(stage_from(settings, "descriptors").meanings)
        if (without := settings.get("without")) is not None:
            one_of("without", without, dict.fromkeys(group for name in columns for group in _groups_of(name)))
        kept = [without not in _groups_of(name) for name in columns]
        times_s, values, flow, problems = zip(
            *in_parallel(partial(_rows, settings=settings), clips, settings["workers"], "clips"), strict=True
        )
        return cls(
            clips,
            classes,
            np.array(columns)[kept].tolist(),
            np.repeat(np.arange(len(clips)), list(map(len, times_s))),
            np.concatenate(times_s),
            np.concatenate([clip.labels_at(times) for clip, times in zip(clips, times_s, strict=True)]),
            np.concatenate(values)[:, kept],
            np.concatenate(flow),
            [problem for found in problems for problem in found],
        )

    @property
    def places(self) -> np.ndarray:
        """Of each frame."""
        return np.array([clip.place for clip in self.clips])[self.clip_index]

    def each_clip(self) -> Iterator[tuple[LabelledClip, np.ndarray]]:
        """With a mask of its rows."""
        return ((clip, self.clip_index == index) for index, clip in enumerate(self.clips))

    def trivial_answers(self, normal_flow: np.ndarray) -> dict[str, Answers]:
        """Of the baselines that learn from normal frames alone."""
        return {
            MAJORITY: Answers(np.zeros(len(self.labels), int), np.zeros(len(self.labels))),
            FLOW: above(self.flow, np.quantile(normal_flow, NORMAL_SHARE)),
        }

    def scores_by_place(self, answers: Answers) -> dict[str, Scores]:
        places = self.places
        return {place: self.scores(answers, where=places == place) for place in dict.fromkeys(places.tolist())}

    def scores(self, answers: Answers, *, where: np.ndarray | bool = True, labels: np.ndarray | None = None) -> Scores:
        labels = self.labels if labels is None else labels
        rows = where & (labels != UNLABELLED)
        counts = confusion(truth=labels[rows], predicted=answers.labels[rows], classes=len(self.classes))
        levels = answers.scores if answers.levels is None else answers.levels
        return label_scores(counts) | ranking_scores(is_abnormal=labels[rows] != NORMAL, scores=levels[rows])

    def evaluation(self, answers: Answers, trivial: dict[str, Answers], settings: Settings, words: str) -> Evaluation:
        known = self.labels != UNLABELLED
        counts = confusion(truth=self.labels, predicted=answers.labels, classes=len(self.classes))
        given = answers.scores if len(self.classes) == 2 else answers.labels
        return Evaluation(
            settings["protocol"],
            words,
            self.scores(answers) | self.alarm_scores(self.alarms(answers, settings)),
            {
                name: self.scores(other) | self.alarm_scores(self.alarms(other, settings))
                for name, other in trivial.items()
            },
            [
                (self.clips[index].name, int(self.clips[index].numbers_at(time_s)), float(label), float(value))
                for index, time_s, label, value in zip(
                    self.clip_index[known], self.times_s[known], self.labels[known], given[known], strict=True
                )
            ],
            classes=dict(zip(self.classes, class_scores(counts), strict=True)),
            confusion=counts.tolist(),
            problems=self.problems,
            features=self.features(np.full(len(known), "test")),
            tallies={
                "confusion": confusions(truth=self.labels[known], predicted=answers.labels[known], classes=len(counts))
            },
        )

    def features(self, folds: np.ndarray) -> dict[str, np.ndarray]:
        """The table as named columns. `folds` says of each row when it is scored."""
        numbers = [clip.numbers_at(self.times_s[rows]) for clip, rows in self.each_clip()]
        names = np.array([clip.name for clip in self.clips])[self.clip_index]
        heading = {"clip": names, "frame": np.concatenate(numbers), "fold": folds, "label": self.labels}
        return heading | dict(zip(self.columns, self.values.T, strict=True))

    def alarms(self, answers: Answers, settings: Settings) -> np.ndarray:
        """Whether the method's alarm is on, at each frame."""
        is_alarm, nobody = np.zeros(len(self.labels), bool), People.nobody()
        for _, rows in self.each_clip():
            alarm = stage_from(settings, "alarm")
            moments = zip(self.times_s[rows].tolist(), answers.scores[rows].tolist(), strict=True)
            is_alarm[rows] = [bool(alarm.update(time_s, Verdict(score), nobody)) for time_s, score in moments]
        return is_alarm

    def alarm_scores(self, is_alarm: np.ndarray) -> Scores:
        return alarm_scores(
            Timeline(self.times_s[rows], self.labels[rows] == NORMAL, self.labels[rows] > NORMAL, is_alarm[rows])
            for _, rows in self.each_clip()
        )


def above(levels: np.ndarray, threshold: np.ndarray | float, label: np.ndarray | int = 1) -> Answers:
    """The answers of a level that is abnormal from a threshold up."""
    return Answers((levels > threshold) * label, levels / np.maximum(levels + threshold, 1e-12), levels)


def _groups_of(column: str) -> list[str]:
    """`energy.past.x` belongs to `energy.past`, `energy` and `past`."""
    group = column.rpartition(".")[0]
    return [group, *group.split(".")]


def _rows(clip: LabelledClip, settings: Settings) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """Times, descriptor rows, the trivial score, and damage. A frame known to be lost repeats the one before."""
    (description, problems), flow = described(clip, settings), flow_baseline(clip, settings)
    if not len(read_s := description.times_s):
        raise InputError(f"{clip.source.path} ends before clip {clip.name} begins; download it again.")
    times_s = np.union1d(read_s, [(n - 1) / clip.labels_per_s for n in clip.may_lose if n <= len(clip.labels)])
    rows = (np.searchsorted(read_s, times_s, side="right") - 1).clip(0)
    problems = clip.unexpected(problems)
    if clip.length_s - read_s[-1] > _MAX_SHORTFALL_S + clip.min_gap_s:
        problems.append(f"it ends at {read_s[-1]:.1f} s, and its labels at {clip.length_s:.1f} s")
    return times_s, description.values[rows], flow[rows], [f"{clip.name}: {problem}" for problem in problems]
