"""Anomaly detection where the training split is all normal: Ped1 and Ped2."""

from dataclasses import replace

import numpy as np

from crowdlab.assembly import Settings, stage_from, with_tuning
from crowdlab.benchmarks.clips import ClipSet
from crowdlab.classifiers.novelty import speeds_among
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.frame_table import NORMAL_SHARE, FrameTable, above
from crowdlab.evaluation.result import Evaluation, unseeded
from crowdlab.storage.model_files import MOVER_BANDS, Tuning

WITH_MOVERS: Tuning = {MOVER_BANDS: 16}
_FOLDS = 3


@unseeded
def score(data: ClipSet, settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("standard",))
    if len(data.normal_clips) < 2:
        raise InputError("A threshold needs at least two training clips.")
    settings = with_tuning(settings, WITH_MOVERS)
    development = max(1, len(data.clips) // 3)
    clips = data.clips[:development] if settings["split"] == "val" else data.clips
    normal, table = (FrameTable.of(part, data.classes, settings) for part in (data.normal_clips, clips))

    def novelty(known: np.ndarray, values: np.ndarray) -> np.ndarray:
        return stage_from(settings, "novelty", is_speed=speeds_among(table.columns)).fit(known).novelty(values)

    # A frame is no novelty to its own clip, so the threshold comes from clips that are held out.
    folds = [normal.clip_index % _FOLDS == fold for fold in np.unique(normal.clip_index % _FOLDS)]
    held_out = np.concatenate([novelty(normal.values[~fold], normal.values[fold]) for fold in folds])
    answers = above(novelty(normal.values, table.values), np.quantile(held_out, NORMAL_SHARE))
    trivial = table.trivial_answers(normal.flow)
    words = (
        f"Fitted to {len(data.normal_clips)} normal clips; {clips[0].name} to {clips[-1].name} scored by frame, "
        f"pooled, with no rescaling per clip. Clips up to {data.clips[development - 1].name} are for development."
    )
    later = table.clip_index >= development
    parts = {f"from {clips[development].name} on": table.scores(answers, where=later)} if later.any() else {}
    known, scored = (
        part.features(np.full(len(part.labels), fold)) for part, fold in ((normal, "train"), (table, "test"))
    )
    return replace(
        table.evaluation(answers, trivial, settings, words),
        parts=parts,
        problems=normal.problems + table.problems,
        features={name: np.concatenate([known[name], scored[name]]) for name in known},
    )
