"""A fitted anomaly model against a user's own time ranges, and its threshold from their normal footage."""

import numpy as np

from crowdlab.assembly import Settings, scene_from, stage_from
from crowdlab.benchmarks.clips import NORMAL, TWO_CLASSES, LabelledClip
from crowdlab.evaluation.baselines import FLOW
from crowdlab.evaluation.frame_table import Answers, FrameTable
from crowdlab.evaluation.result import Evaluation
from crowdlab.labels.reading import OwnData
from crowdlab.storage.model_files import Tuning

_LOWEST_SCORE, _HIGHEST_SCORE = 0.05, 0.999
_LEVELS = 150
_MOST_TIME_IN_ALARM = 0.05


def labelled_clips(data: OwnData, settings: Settings) -> list[LabelledClip]:
    judged, scene = (clip for clip in data.clips if clip.abnormal_s is not None), scene_from(settings)
    return [LabelledClip(c.name, c.name, c.source, c.is_abnormal.astype(int), c.source.fps, scene) for c in judged]


def scores_of(table: FrameTable, settings: Settings) -> np.ndarray:
    return stage_from(settings, "anomaly").scores(table.values, table.columns)


def score(clips: list[LabelledClip], settings: Settings, words: str) -> Evaluation:
    table = FrameTable.of(clips, TWO_CLASSES, settings)
    scores, threshold = scores_of(table, settings), settings["alarm"]["raise_score"]
    flow = table.flow[table.labels == NORMAL]
    trivial = {FLOW: table.trivial_answers(flow)[FLOW]} if len(flow) else {}
    words += f". Frames are pooled, and abnormal from a score of {threshold:.3g}."
    return table.evaluation(Answers((scores >= threshold).astype(int), scores), trivial, settings, words)


def calibrated(table: FrameTable, scores: np.ndarray, settings: Settings) -> tuple[Tuning, str]:
    """The lowest threshold that keeps the table's normal frames within `false_alarms_per_hour`, and a remark on it."""
    wanted, usual = settings["false_alarms_per_hour"], settings["alarm"]
    is_normal = table.labels == NORMAL
    hours = sum(clip.normal_s for clip in table.clips) / 3600
    answers = Answers(np.zeros(len(scores), int), np.where(is_normal, scores, 0))

    def alarm_at(level: float) -> dict[str, float]:
        """An alarm clears at the same share of the odds that raise it."""
        odds = _odds(level) * _odds(usual["clear_score"]) / _odds(usual["raise_score"])
        return {"raise_score": level, "clear_score": odds / (1 + odds)}

    def is_too_low(level: float) -> bool:
        is_alarm = table.alarms(answers, settings | {"alarm": usual | alarm_at(level)})
        # One alarm that never ends would otherwise pass for a low rate.
        return table.alarm_scores(is_alarm).get("false_alarms_per_hour", 0) > wanted or (
            is_alarm[is_normal].mean() > _MOST_TIME_IN_ALARM
        )

    # Footage too short to hold one alarm at this rate is no reason to lower the threshold.
    lowest = _LOWEST_SCORE if wanted * hours >= 1 else usual["raise_score"]
    highest_first = np.sort(np.r_[scores[is_normal], 0])[::-1]
    levels = highest_first[np.geomspace(1, len(highest_first), _LEVELS).astype(int) - 1] + 1e-4
    threshold, *lower = np.unique(levels.clip(lowest, _HIGHEST_SCORE))[::-1].tolist()
    for level in lower:
        if is_too_low(level):
            break
        threshold = level
    remark = f"The alarm's threshold is {threshold:.4g}, from {60 * hours:.1f} min of normal footage."
    if wanted * hours < 1:
        remark += f" It raises no alarm there, but showing {wanted:g} an hour takes {60 / wanted:.0f} min or more."
    return {f"alarm.{key}": value for key, value in alarm_at(threshold).items()}, remark


def _odds(score: float) -> float:
    return (clipped := min(max(score, 1e-6), _HIGHEST_SCORE)) / (1 - clipped)
