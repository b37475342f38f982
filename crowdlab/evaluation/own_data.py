"""`eval data=PATH`: any model against whatever labels a user has."""

from dataclasses import replace

from crowdlab.assembly import Settings, with_tuning
from crowdlab.benchmarks.clips import TWO_CLASSES
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation import own_anomalies, own_people
from crowdlab.evaluation.frame_table import FrameTable
from crowdlab.evaluation.result import Evaluation, joined, unseeded
from crowdlab.labels.reading import OwnData
from crowdlab.training.splitting import split_clips

_HELD_OUT = 0.25


@unseeded
def score(data: OwnData, settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("own-labels",))
    one_of("split", settings["split"], ("test",))
    words = "Every label given, whether or not the model learned from it"
    clips, parts = own_anomalies.labelled_clips(data, settings), []
    check_scorable(data, settings)
    if data.labelled:
        parts.append(own_people.score(data.labelled, data.point_drop, settings, marked(words, data)))
    if settings["false_alarms_per_hour"]:
        known, held, words = split_clips(clips, _HELD_OUT)
        table = FrameTable.of(known, TWO_CLASSES, settings)
        tuning, remark = own_anomalies.calibrated(table, own_anomalies.scores_of(table, settings), settings)
        parts.append(
            replace(own_anomalies.score(held, with_tuning(settings, tuning), f"{remark} {words}"), tuning=tuning)
        )
    elif clips:
        parts.append(own_anomalies.score(clips, settings, words))
    return replace(joined(parts), notes=data.notes, model_labelled=data.model_labelled)


def check_scorable(data: OwnData, settings: Settings) -> None:
    has_normal = any(clip.abnormal_s is not None and not clip.is_abnormal.all() for clip in data.clips)
    if not data.labelled and all(clip.abnormal_s is None for clip in data.clips):
        raise InputError(f"{data.root} has no labelled frames. {'. '.join(data.notes)}.")
    if settings["false_alarms_per_hour"] and not has_normal:
        raise InputError("false_alarms_per_hour= needs normal footage; put some in a folder named normal.")


def marked(words: str, data: OwnData) -> str:
    return f"AGAINST MODEL LABELS, so agreement and not accuracy. {words}" if data.model_labelled else words
