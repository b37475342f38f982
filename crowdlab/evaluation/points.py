"""Counting and tracking where people are labelled by points: UCSD and Mall."""

from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.points import PointCamera, PointClip, PointSet
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.baselines import foreground_tracks
from crowdlab.evaluation.following import Followed, Known, follow
from crowdlab.evaluation.result import Evaluation, unseeded
from crowdlab.evaluation.workers import in_parallel
from crowdlab.geometry.boxes import BODY_DROP, HEAD_DROP
from crowdlab.geometry.person_size import PersonSize
from crowdlab.geometry.silhouettes import silhouettes_of
from crowdlab.metrics.counting import count_errors
from crowdlab.metrics.tracking import Tallies, Tracks, frame_tallies, point_nearness, scores_of
from crowdlab.pipeline import Counter
from crowdlab.records import Frame, People, Sighting

_MEASURED_FRAMES = 120


@unseeded
def score(data: PointSet, settings: Settings) -> Evaluation:
    one_of("protocol", settings["protocol"], ("standard",))
    is_test, camera = settings["split"] == "test", data.camera
    clips, training = (data.test, data.fit + data.val) if is_test else (data.val, data.fit)
    # The network has not seen the validation frames, so a person's size on them is what it will be on the test frames.
    has_size = settings["splitter"] and not settings["oracle"]
    size = measure_person_size(data.val[0] if is_test else data.fit[0], camera, settings) if has_size else None
    runs = in_parallel(partial(_run, camera=camera, size=size, settings=settings), clips, settings["workers"], "clips")
    followed, blobs, problems = zip(*runs, strict=True)

    predictions = [
        (clip.name, number, float(len(camera.in_region(clip.truth[number]))), count)
        for clip, run in zip(clips, followed, strict=True)
        for number, count in run.counts.items()
    ]
    truth, predicted = np.array([row[2:] for row in predictions]).T
    training_mean = np.mean([len(camera.in_region(people)) for clip in training for people in clip.truth.values()])
    tallies_of = partial(_tallies, data, clips, [run.counts for run in followed])
    tallies = tallies_of([run.final for run in followed])
    spans = ", ".join(f"{clip.name} {min(clip.truth)}-{max(clip.truth)}" for clip in clips)
    return Evaluation(
        settings["protocol"],
        f"{'The standard test split' if is_test else 'A part of the training split that no network learned from'} "
        f"({spans}), inside the region of interest. People match one to one within half the local person height."
        + (" The labels stand in for the detector." if settings["oracle"] else ""),
        count_errors(truth=truth, predicted=predicted) | scores_of(tallies),
        {
            "training mean": count_errors(truth=truth, predicted=np.full_like(truth, training_mean)),
            "foreground blobs": scores_of(tallies_of(list(blobs))),
        },
        predictions,
        {"causal tracks": scores_of(tallies_of([run.causal for run in followed]))} if settings["smoother"] else {},
        problems=[problem for found in problems for problem in found],
        tallies=tallies,
    )


def measure_person_size(clip: PointClip, camera: PointCamera, settings: Settings) -> PersonSize:
    """Equation 6's particles per person: the perspective map, scaled to give a training clip's labelled total."""
    slope, intercept = np.polyfit(camera.rows_at(BODY_DROP), camera.heights_px, 1)
    by_height, area, people = PersonSize(intercept, slope), 0.0, 0
    clip = clip.part(min(clip.truth), min(max(clip.truth), min(clip.truth) + _MEASURED_FRAMES - 1))
    idle = dict.fromkeys(("verifier", "splitter", "tracker", "counter", "observer", "anomaly"))
    for result in pipeline_from(settings, trails=None, watchers={}, **idle).run(clip.frames()):
        people += len(camera.in_region(clip.truth[result.frame.number]))
        for silhouette in silhouettes_of(np.asarray(result.sighting.mask_logits), camera.region.shape):
            rise_px = (BODY_DROP - camera.drop) * np.sqrt(by_height.areas_px(silhouette.centre_px[1:]))[0]
            # Parts of a body overhang the region wherever its point lies, so all are moved to where its point would be.
            area += by_height.shares(silhouette) @ camera.covers((silhouette.particles_px - (0, rise_px)).clip(0))
    if not area or not people:
        raise InputError(f"The network finds nobody in {clip.name}'s training frames, so a person's size is unknown.")
    return PersonSize(*np.sqrt(area / people) * np.array([intercept, slope]))


def _run(
    clip: PointClip, camera: PointCamera, size: PersonSize | None, settings: Settings
) -> tuple[Followed, Tracks, list[str]]:
    parts: dict[str, Any] = {"counter": _WithinRegion(stage_from(settings, "counter"), camera)}
    parts |= {"splitter": stage_from(settings, "splitter", size=size)} if size else {}
    if settings["oracle"]:  # without ids, which are the tracker's to find
        parts["detector"] = Known({number: People(p.boxes, p.scores) for number, p in clip.truth.items()})
    followed, blobs = follow(clip.frames(), settings, **parts), foreground_tracks(clip.frames())
    return followed, blobs, [f"{clip.name}: {problem}" for problem in clip.source.problems]


def _tallies(data: PointSet, clips: list[PointClip], counts: list[dict[int, float]], found: list[Tracks]) -> Tallies:
    camera = data.camera

    def nearness(truth: People, people: People) -> np.ndarray:
        return point_nearness(
            truth_px=camera.points_of(truth), heights_px=truth.heights_px, found_px=camera.points_of(people)
        )

    def in_region(tracks: Tracks) -> Tracks:
        return {number: camera.in_region(people) for number, people in tracks.items()}

    pairs = [(in_region(clip.truth), in_region(tracks)) for clip, tracks in zip(clips, found, strict=True)]
    return frame_tallies(pairs, counts, nearness, identities=data.has_identities)


class _WithinRegion:
    """Lets any counter see only the region of interest."""

    def __init__(self, counter: Counter, camera: PointCamera) -> None:
        self._counter, self._camera = counter, camera
        rows = np.arange(len(camera.region))
        # Density lies at people's heads, and the region is drawn around their points.
        point_rows = np.interp(rows + 0.5, camera.rows_at(HEAD_DROP), rows, right=-1).round().astype(int)
        self._head_region = (camera.region[point_rows] & (point_rows >= 0)[:, None]).astype(np.float32)

    def count(self, frame: Frame, sighting: Sighting, people: People) -> float:
        if (density := sighting.density) is not None:
            density = density * cv2.resize(self._head_region, density.shape[::-1], interpolation=cv2.INTER_AREA)
        verified = sighting.verified and self._camera.in_region(sighting.verified)
        return self._counter.count(
            frame, replace(sighting, density=density, verified=verified), self._camera.in_region(people)
        )
