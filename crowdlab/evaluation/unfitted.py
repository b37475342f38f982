"""Anomaly detection on UMN by methods that see no abnormal label."""

from dataclasses import replace
from typing import Any

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.clips import NORMAL, ClipSet, LabelledClip
from crowdlab.errors import one_of
from crowdlab.evaluation.action_rows import fitted
from crowdlab.evaluation.frame_table import Answers, FrameTable
from crowdlab.evaluation.result import Evaluation, unseeded


@unseeded
def score(data: ClipSet, settings: Settings) -> Evaluation:
    table = _table(data, settings)
    levels = [_levels(clip, settings) for clip in table.clips]
    return _evaluation(table, levels, settings, "Nothing is fitted, and the thresholds were chosen on this set")


@unseeded
def score_by_camera(data: ClipSet, settings: Settings) -> Evaluation:
    table, levels = _table(data, settings), []
    for clip, rows in table.each_clip():
        known = (table.places == clip.place) & ~rows & (table.labels == NORMAL)
        model = fitted(["normal"], [table.values[known]], settings)
        levels.append(_levels(clip, settings, anomaly=stage_from(settings, "anomaly", model=model)))
    words = "One class: each clip is scored by a model of the normal frames in its camera's other clips"
    return _evaluation(table, levels, settings, f"{words}. The design was developed on this set")


def _table(data: ClipSet, settings: Settings) -> FrameTable:
    one_of("protocol", settings["protocol"], ("leave-one-clip-out",))
    one_of("split", settings["split"], ("test",))
    return FrameTable.of(data.clips, data.classes, settings)


def _levels(clip: LabelledClip, settings: Settings, **parts: Any) -> list[float]:
    pipeline = pipeline_from(settings, scene=clip.scene, watchers={}, **parts)
    return [result.anomaly_score for result in pipeline.run(clip.frames())]


def _evaluation(table: FrameTable, levels: list[list[float]], settings: Settings, words: str) -> Evaluation:
    scores = np.concatenate(levels)
    answers = Answers((scores > 0.5).astype(int), scores)
    trivial = table.trivial_answers(table.flow[table.labels == NORMAL])
    words += f"; {settings['labels']} labels, caption blanked; frames pooled."
    return replace(table.evaluation(answers, trivial, settings, words), parts=table.scores_by_place(answers))
