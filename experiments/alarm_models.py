"""What the shipped anomaly models are fitted to, and how."""

import re
from dataclasses import replace
from functools import partial

from recording import DATA_ROOT

from crowdlab.assembly import Settings, learner_from, stage_from
from crowdlab.benchmarks import med, simulated, umn
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.evaluation.descriptions import described
from crowdlab.evaluation.workers import in_parallel
from crowdlab.training import anomaly

SHIPPED = ["selector=sparse", "classifier=monotone"]
"""What fits the model that `run` loads by default."""


def alarm_columns(settings: Settings) -> dict[str, str]:
    """Of the default's columns, only those that rise in a panic on any camera, and fall again with it."""
    meanings = stage_from(settings, "descriptors").meanings
    is_paper = settings["choices"]["descriptors"] == "paper"
    return {name: words for name, words in meanings.items() if is_paper or not re.search(r"^crowding|\.past\.", name)}


def rows_of(clip: LabelledClip, settings: Settings) -> anomaly.ClipRows:
    rows, columns = anomaly.rows_to_learn(clip, described(clip, settings)[0]), alarm_columns(settings)
    return replace(
        rows, values=rows.values[:, [name in columns for name in stage_from(settings, "descriptors").meanings]]
    )


def training_sets(settings: Settings, without_place: str) -> list[list[anomaly.ClipRows]]:
    """UMN less one scene (at 30 fps, and thinned to 5), MED's panics and neutral parts, and simulated clips."""
    umn_clips = [clip for clip in umn.load(DATA_ROOT / "umn").clips if clip.place != without_place]
    umn_clips += [replace(clip, min_gap_s=0.19) for clip in umn_clips]
    data_sets = umn_clips, med.load(DATA_ROOT / "med", "panic").clips, simulated.training_clips()
    return [in_parallel(partial(rows_of, settings=settings), clips, None, "clips") for clips in data_sets]


def fit(settings: Settings, without_place: str) -> AnomalyModel:
    meanings = alarm_columns(settings)
    # The paper's columns span orders of magnitude, and noise in proportion to their spread would drown them.
    noise_share = 1.0 if settings["choices"]["descriptors"] == "default" else 0.0
    learner = learner_from(settings, list(meanings))
    return anomaly.fit(training_sets(settings, without_place), meanings, learner, noise_share=noise_share)
