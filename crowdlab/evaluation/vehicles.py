"""Finding Ped1's vehicles from a few example pictures."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import precision_recall_curve

from crowdlab.assembly import Settings, pipeline_from
from crowdlab.benchmarks.clips import ClipSet, LabelledClip
from crowdlab.benchmarks.ped_vehicles import EXAMPLES, FRAMES
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import FLOW, mean_flow
from crowdlab.evaluation.result import Evaluation, Scores, unseeded
from crowdlab.evaluation.workers import in_parallel
from crowdlab.metrics.classification import confusion, confusions, label_scores, ranking_scores
from crowdlab.storage.pictures import write_picture

_DEVELOPMENT_CLIPS = 12


@unseeded
def score(data: ClipSet, settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("standard",))
    if settings["examples"]:
        raise InputError("This benchmark cuts its own examples from the clips, so it takes no examples=.")
    everything = data.clips
    development = [clip for n, clip in enumerate(everything) if n < _DEVELOPMENT_CLIPS or clip.name in EXAMPLES]
    is_test = settings["split"] == "test"
    clips = [clip for clip in everything if any(clip is known for known in development) != is_test]
    crops = {
        (clip.name, frame.number): np.asarray(frame.image)[box[1] : box[3], box[0] : box[2]]
        for clip in everything
        if clip.name in EXAMPLES
        for frame in clip.frames()
        if (box := EXAMPLES[clip.name].get(frame.number))
    }
    runs = in_parallel(partial(_scores, crops=crops, settings=settings), clips, settings["workers"], "clips")
    rows = [
        (clip.name, n, float(_shows_vehicle(clip, n)), level)
        for clip, run in zip(clips, runs, strict=True)
        for n, level in run
    ]
    truth, levels = np.array([row[2:] for row in rows]).T

    known = np.array([_shows_vehicle(clip, frame.number) for clip in development for frame in clip.frames()])
    known_flow, flow = (np.concatenate([mean_flow(clip.frames()) for clip in part]) for part in (development, clips))
    scores = _judged(truth, levels, 0.5)
    if not is_test:  # the threshold in the config is set from this
        similarities = np.interp(levels, (0, 0.5, 1), (0, settings["matcher"]["threshold"], 1))
        scores["best_threshold"] = _best_threshold(truth, similarities)
    return Evaluation(
        settings["protocol"],
        f"Frames with a cart or a van, in {len(clips)} {'test' if is_test else 'development'} clips, pooled. Examples "
        f"are cut from {', '.join(EXAMPLES)}, and never serve their own clip. The labels are model-labelled.",
        scores,
        {
            "always a vehicle": _judged(truth, np.ones_like(truth), 0.5),
            FLOW: _judged(truth, flow, _best_threshold(known, known_flow)),
        },
        rows,
        problems=[f"{clip.name}: {problem}" for clip in clips for problem in clip.unexpected(clip.source.problems)],
        model_labelled=True,
        tallies={"confusion": confusions(truth=truth, predicted=levels >= 0.5, classes=2)},
    )


def _scores(
    clip: LabelledClip, crops: dict[tuple[str, int], np.ndarray], settings: Settings
) -> list[tuple[int, float]]:
    with TemporaryDirectory() as folder:
        for (name, number), crop in crops.items():
            if name != clip.name:
                write_picture(Path(folder, f"{name}-{number}.png"), crop)
        pipeline = pipeline_from(settings | {"examples": folder})
    return [(result.frame.number, result.anomaly_score) for result in pipeline.run(clip.frames())]


def _shows_vehicle(clip: LabelledClip, number: int) -> bool:
    first, last = FRAMES.get(clip.name, (0, 0))
    return first <= number <= last


def _judged(truth: np.ndarray, levels: np.ndarray, threshold: float) -> Scores:
    counts = confusion(truth=truth, predicted=levels >= threshold, classes=2)
    return label_scores(counts) | ranking_scores(is_abnormal=truth > 0, scores=levels)


def _best_threshold(truth: np.ndarray, levels: np.ndarray) -> float:
    precision, recall, thresholds = precision_recall_curve(truth, levels)
    return float(thresholds[np.argmax((precision * recall / (precision + recall + 1e-9))[:-1])])
