"""Counts, tracks and masks against a user's own labels."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from crowdlab.assembly import Settings, scene_from, stage_from
from crowdlab.evaluation.following import follow
from crowdlab.evaluation.result import Evaluation, Scores
from crowdlab.evaluation.workers import in_parallel
from crowdlab.geometry.boxes import HEAD_DROP, holds, paint_box, points_in
from crowdlab.labels.clips import Clip, Part
from crowdlab.labels.marks import FrameLabels, alikeness, as_people
from crowdlab.metrics.classification import class_scores, confusion
from crowdlab.metrics.counting import count_errors
from crowdlab.metrics.tracking import Tallies, Tracks, frame_tallies, identity_scores, scores_of
from crowdlab.pipeline import Counter
from crowdlab.records import UNTRACKED, Frame, People, Sighting
from crowdlab.scene import Scene

_LEAD_IN_S, _LEAD_OUT_S = 1.0, 0.5


@dataclass(frozen=True)
class _Run:
    """Of the labelled frames of one clip."""

    counts: dict[int, float]
    tracks: Tracks
    pixels: np.ndarray
    """The confusion of background and person."""
    problems: list[str]


def score(part: Part, drop: float, settings: Settings, words: str, *, known: Part | None = None) -> Evaluation:
    """The baseline answers with the mean count of the `known` frames, or else of those scored."""
    scene = scene_from(settings)
    runs = in_parallel(partial(_run, settings=settings), list(part.items()), settings["workers"], "clips")
    truths = [_truth(clip, list(run.counts), scene) for clip, run in zip(part, runs, strict=True)]
    predictions = [
        (clip.name, number, float(len(people)), run.counts[number])
        for clip, run, truth in zip(part, runs, truths, strict=True)
        for number, people in truth.items()
    ]
    scores: Scores = {}
    baselines: dict[str, Scores] = {}
    tallies: Tallies = {}
    if predictions:
        true, predicted = np.array([row[2:] for row in predictions]).T
        usual = [len(people) for clip, ns in (known or {}).items() for people in _truth(clip, ns, scene).values()]
        baselines["mean count"] = count_errors(truth=true, predicted=np.full_like(true, np.mean(usual or true)))
        pairs = [(truth, {n: run.tracks[n] for n in truth}) for truth, run in zip(truths, runs, strict=True)]
        similarity = partial(alikeness, drop=drop)
        followed = [pair for pair, item in zip(pairs, part.items(), strict=True) if _has_identities(*item)]
        tallies = frame_tallies(pairs, truths, similarity, identities=len(followed) == len(pairs))
        scores |= count_errors(truth=true, predicted=predicted) | scores_of(tallies)
        if 0 < len(followed) < len(pairs):
            scores |= identity_scores(followed, similarity)
    if (pixels := np.sum([run.pixels for run in runs], axis=0)).any():
        scores["person_iou"] = class_scores(pixels)[1]["iou"]
        baselines["every pixel is a person"] = {"person_iou": float(pixels[1].sum() / pixels.sum())}
    words += f". {sum(len(run.counts) for run in runs)} labelled frames; people match by IoU, or within half a height."
    problems = [problem for run in runs for problem in run.problems]
    return Evaluation("own-labels", words, scores, baselines, predictions, problems=problems, tallies=tallies)


def _truth(clip: Clip, numbers: list[int], scene: Scene) -> dict[int, People]:
    counted = {number: as_people(clip.labels[number].marks) for number in numbers if clip.labels[number].is_counted}
    return {n: _judged(people[~scene.ignores(people.centres_px)], clip.labels[n]) for n, people in counted.items()}


def _judged(people: People, labels: FrameLabels) -> People:
    """Someone whose head is in an ignored box is neither right nor wrong, whether labelled or found."""
    return people[holds(np.reshape(labels.ignored, (-1, 4)), points_in(people.boxes, HEAD_DROP)).sum(axis=0) == 0]


def _has_identities(clip: Clip, numbers: list[int]) -> bool:
    ids = [[mark.track_id for mark in clip.labels[number].marks] for number in numbers]
    is_sound = all(UNTRACKED not in own and len(set(own)) == len(own) for own in ids)
    return clip.is_timed and is_sound and len(set().union(*ids)) < sum(map(len, ids))


def _run(item: tuple[Clip, list[int]], settings: Settings) -> _Run:
    clip, numbers = item
    witness = _Witness(stage_from(settings, "counter"), {number: clip.labels[number] for number in numbers})
    span = range(numbers[0], numbers[-1] + 1) if _has_identities(clip, numbers) else numbers
    frames = clip.frames(clip.with_context(span, _LEAD_IN_S, _LEAD_OUT_S))
    parts = {"counter": witness, "detector": stage_from(settings, "detector")}
    counts, tracks = {}, {}
    for stretch in [frames] if clip.is_timed else ([frame] for frame in frames):
        followed = follow(stretch, settings, **parts)
        for number in sorted(followed.counts.keys() & witness.labels.keys()):
            counts[number] = followed.counts[number]
            tracks[number] = _judged(followed.final.get(number, People.nobody()), clip.labels[number])
    return _Run(counts, tracks, witness.pixels, [f"{clip.name}: {problem}" for problem in clip.source.problems])


@dataclass
class _Witness:
    """Stands in for the counter, to keep it out of ignored boxes and to see each mask."""

    counter: Counter
    labels: dict[int, FrameLabels]
    pixels: np.ndarray = field(default_factory=lambda: np.zeros((2, 2), int))

    def count(self, frame: Frame, sighting: Sighting, people: People) -> float:
        labels, shape = self.labels.get(frame.number, FrameLabels()), np.asarray(frame.image).shape
        if sighting.mask_logits is not None and (roles := labels.pixel_roles(shape)) is not None:
            self.pixels += confusion(truth=roles, predicted=sighting.mask_at(shape[1::-1]), classes=2)
        if (density := sighting.density) is not None and labels.ignored:
            density = density.copy()
            for box in labels.ignored:
                paint_box(density, box * np.tile(np.divide(density.shape[::-1], shape[1::-1]), 2), 0)
        verified = sighting.verified and _judged(sighting.verified, labels)
        return self.counter.count(frame, replace(sighting, density=density, verified=verified), _judged(people, labels))
