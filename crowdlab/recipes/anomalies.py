"""Fits the anomaly model to one site: rules where some footage is abnormal, and else a one-class model."""

from pathlib import Path

import numpy as np

from crowdlab.assembly import Settings, learner_from, settings_from, stage_from, with_tuning
from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, TWO_CLASSES, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.classifiers.normal_rows import NormalRows
from crowdlab.classifiers.novelty import NoveltyScorer, speeds_among
from crowdlab.errors import InputError
from crowdlab.evaluation import own_anomalies
from crowdlab.evaluation.descriptions import described
from crowdlab.evaluation.frame_table import FrameTable
from crowdlab.evaluation.one_class import WITH_MOVERS
from crowdlab.storage.code_keys import outside_targets
from crowdlab.storage.model_files import MOVER_BANDS
from crowdlab.training import anomaly

_MIN_NORMAL_S = 3.0
_MIN_ROWS = 3
_BLOCK_S = 5.0
_FOLDS, _KEPT_ROWS = 3, 5000
_USUAL_SHARE, _MARGIN = 0.999, 1.5
"""An alarm needs this many times the novelty that nearly all held-out normal rows stay under."""
_ONE_CLASS_ALARM = {"alarm.raise_score": 0.5, "alarm.clear_score": 0.4}


def check_learnable(clips: list[LabelledClip], settings: Settings) -> None:
    if sum(clip.normal_s for clip in clips) < _MIN_NORMAL_S:
        raise InputError(f"An anomaly model needs at least {_MIN_NORMAL_S:g} s of normal footage to learn from.")
    is_ours = not any(outside_targets([settings["selector"], settings["classifier"]]))
    is_savable = is_ours and settings["choices"]["selector"] not in ("none", "random")
    if any(ABNORMAL in clip.labels for clip in clips) and not is_savable:
        raise InputError("A model that is saved needs a genetic selector and a neuro-fuzzy classifier.")


def fit_anomalies(clips: list[LabelledClip], settings: Settings, path: Path) -> list[str]:
    """Saves the model with its alarm's thresholds, and returns remarks."""
    has_episodes = any(ABNORMAL in clip.labels for clip in clips)
    # Set either way, since a starting model brings its own.
    settings = with_tuning(settings, {MOVER_BANDS: 0} if has_episodes else WITH_MOVERS)
    table = FrameTable.of(clips, TWO_CLASSES, settings)
    meanings = stage_from(settings, "descriptors").meanings
    if has_episodes:
        model = _rules(clips, meanings, settings)
        scores = model.scores(table.values, table.columns)
        # Not those of the settings, which may have come with the starting model, and be on its scale.
        own = [f"config_dir={settings['config_dir']}"] * bool(settings.get("config_dir"))
        usual = settings_from([f"classifier={settings['choices']['classifier']}", *own])["alarm"]
        tuning = {f"alarm.{key}": usual[key] for key in ("raise_score", "clear_score")}
    else:
        rows, scores = _one_class(table)
        model, tuning = AnomalyModel(meanings, rows), _ONE_CLASS_ALARM
    settings, remarks = with_tuning(settings, tuning), table.problems
    tuning = {key: settings["alarm"][key.removeprefix("alarm.")] for key in tuning}  # the user's own come first
    if settings.get("false_alarms_per_hour"):
        tuning, remark = own_anomalies.calibrated(table, scores, settings)
        remarks = [*remarks, remark]
    movers = settings["descriptors"].get("members", {}).get("movers", {})
    model.save(path, tuning | {MOVER_BANDS: movers.get("bands", 0)})
    return remarks


def _rules(clips: list[LabelledClip], meanings: dict[str, str], settings: Settings) -> AnomalyModel:
    """Selection holds out blocks of time, since a site may have a single clip."""
    blocks = []
    for clip in clips:
        rows = anomaly.rows_to_learn(clip, described(clip, settings)[0], min_people=0)
        for block in np.unique(numbers := rows.times_s // _BLOCK_S):
            own = numbers == block
            blocks.append(
                anomaly.ClipRows(f"{clip.name} {block}", rows.times_s[own], rows.values[own], rows.labels[own])
            )
    if min(sum(np.sum(rows.labels == label) for rows in blocks) for label in (NORMAL, ABNORMAL)) < _MIN_ROWS:
        raise InputError("The time ranges are too short to learn from; an episode should last over a second.")
    return anomaly.fit([blocks], meanings, learner_from(settings, list(meanings)), noise_share=0.0)


def _one_class(table: FrameTable) -> tuple[NormalRows, np.ndarray]:
    """The model, and each row's score by a model that never saw the row's own stretch of time."""
    normal, is_speed = np.flatnonzero(table.labels == NORMAL), speeds_among(table.columns)
    is_fresh = np.r_[True, np.diff(table.values[normal], axis=0).any(axis=1)]

    def thinned(rows: np.ndarray) -> np.ndarray:
        """A row is repeated on the frames up to the next one, and those copies would be each other's neighbours."""
        rows = rows & is_fresh if (rows & is_fresh).any() else rows
        return table.values[normal[rows][:: 1 + rows.sum() // _KEPT_ROWS]]

    folds, novelty = np.arange(len(normal)) * _FOLDS // len(normal), np.zeros(len(table.labels))
    for fold in np.unique(folds):
        held = normal[folds == fold]
        novelty[held] = NoveltyScorer(is_speed=is_speed).fit(thinned(folds != fold)).novelty(table.values[held])
    if not (boundary := _MARGIN * np.quantile(novelty[normal], _USUAL_SHARE)):
        raise InputError("Nobody moves in the normal footage, so there is nothing to learn from it.")
    return NormalRows(thinned(folds >= 0), np.array(boundary), is_speed), novelty / (novelty + boundary)
