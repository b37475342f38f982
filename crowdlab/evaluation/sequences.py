"""Tracking on MOTChallenge sequences."""

from functools import partial

import numpy as np

from crowdlab.assembly import Settings
from crowdlab.benchmarks.mot import Sequence
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import foreground_tracks
from crowdlab.evaluation.following import Followed, follow
from crowdlab.evaluation.result import Evaluation, unseeded
from crowdlab.evaluation.workers import in_parallel
from crowdlab.geometry.linking import Labeller
from crowdlab.metrics.counting import count_errors
from crowdlab.metrics.tracking import Tracks, frame_tallies, identity_scores, scores_of
from crowdlab.segmentation.given import GivenDetections
from crowdlab.video.frame_folder import FrameFolder
from crowdlab.video.source import Clock, Source

_PROTOCOLS = {"whole": "Every frame", "second-half": "The frames from length // 2 + 2 on"}


@unseeded
def score(sequences: list[Sequence], settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], _PROTOCOLS)
    if not sequences:
        raise InputError("Name the sequences, as in sequences=PETS09-S2L1.")
    runs = in_parallel(partial(_run, settings=settings), sequences, settings["workers"], "sequences")
    followed, trivial, problems = zip(*runs, strict=True)

    def paired(found: list[Tracks]) -> list[tuple[Tracks, Tracks]]:
        return [
            (_within(sequence.truth, _span(sequence, settings)), sequence.without_distractors(dict(tracks)))
            for sequence, tracks in zip(sequences, found, strict=True)
        ]

    pairs = paired([run.final for run in followed])
    tallies = frame_tallies(pairs, [run.counts for run in followed])
    predictions = [
        (sequence.folder.name, number, float(len(truth.get(number, ()))), count)
        for sequence, (truth, _), run in zip(sequences, pairs, followed, strict=True)
        for number, count in run.counts.items()
    ]
    truth, predicted = np.array([row[2:] for row in predictions]).T
    frames = "The first half" if settings["split"] == "val" else _PROTOCOLS[settings["protocol"]]
    given = settings["public_detections"]
    people = f"det/{given} (so stages that read silhouettes are skipped)" if given else "the method's detector"
    return Evaluation(
        settings["protocol"],
        f"{frames} of {', '.join(s.folder.name for s in sequences)}, with people from {people}, matched by IoU. "
        "These are development figures: the default stages were tuned on PETS09-S2L1 and TUD-Stadtmitte.",
        scores_of(tallies) | count_errors(truth=truth, predicted=predicted),
        {"frame-to-frame linking" if given else "foreground blobs": identity_scores(paired(list(trivial)))},
        predictions,
        {sequence.folder.name: identity_scores([pair]) for sequence, pair in zip(sequences, pairs, strict=True)}
        | (
            {"causal tracks": identity_scores(paired([run.causal for run in followed]))} if settings["smoother"] else {}
        ),
        problems=[problem for found in problems for problem in found],
        tallies=tallies,
    )


def _span(sequence: Sequence, settings: Settings) -> range:
    if settings["split"] == "val":
        return range(1, sequence.frames // 2 + 1)
    return range(1 if settings["protocol"] == "whole" else sequence.frames // 2 + 2, sequence.frames + 1)


def _within(tracks: Tracks, span: range) -> Tracks:
    return {number: people for number, people in tracks.items() if number in span}


def _run(sequence: Sequence, settings: Settings) -> tuple[Followed, Tracks, list[str]]:
    """The method's results, the trivial tracks, and any damage."""
    folder, span, given = sequence.folder, _span(sequence, settings), settings["public_detections"]
    if not given and not (folder / "img1").is_dir():
        raise InputError(f"{folder} has no img1; without frames, add public_detections=det.txt.")
    source: Source = (
        FrameFolder(folder, by_name=True)
        if (folder / "img1").is_dir()
        else Clock(folder.name, sequence.frames, sequence.fps)
    )
    if source.expected_frames != sequence.frames:
        raise InputError(f"{folder} has frames up to {source.expected_frames}, and should have {sequence.frames}.")
    frames = partial(filter, lambda frame: frame.number in span, source)
    if given:
        detector, labeller = GivenDetections(folder / "det" / given), Labeller()
        followed = follow(frames(), settings, detector=detector)
        candidates = {frame.number: detector.detect(frame).people for frame in frames()}
        trivial = {number: labeller.label(people[people.scores >= 0.5]) for number, people in candidates.items()}
    else:
        followed, trivial = follow(frames(), settings), foreground_tracks(frames())
    return followed, trivial, [f"{folder.name}: {problem}" for problem in source.problems]
