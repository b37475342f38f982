"""Model-labels well-spread frames of one camera, and saves them as CVAT would export them."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import cv2
import numpy as np
from scipy.stats import qmc

from crowdlab.assembly import Settings, scene_from, stage_from
from crowdlab.errors import InputError
from crowdlab.evaluation.following import follow
from crowdlab.labels import coco
from crowdlab.outputs.terminal import console, progress_bar
from crowdlab.records import Frame, People
from crowdlab.segmentation.channels import STRIDE_PX
from crowdlab.segmentation.detector import NetworkDetector
from crowdlab.segmentation.hub import HubDetector
from crowdlab.storage.pictures import write_picture
from crowdlab.training.refining import Evidence, refined
from crowdlab.video.frame_folder import FrameFolder
from crowdlab.video.video_file import VideoFile

LABELS = Path("annotations", "instances_default.json")
_CONTEXT_S, _CONTEXT_FRAMES = 0.6, 3
_TRACKING_FPS = 8
_MIN_FRAMES = 8
_TEACHER_MIN_SCORE = 0.4
_MAGNIFICATION = 1.8


def write_model_labels(source: FrameFolder | VideoFile, settings: Settings, folder: Path, budget_s: float) -> None:
    """It stops early if time runs out, so frames are taken in an order whose every beginning is well spread."""
    start_s, scene = perf_counter(), scene_from(settings)
    # Its results are kept, so that an interrupted labelling costs little to do again.
    teacher = HubDetector(
        settings["teacher"], settings["device"], _TEACHER_MIN_SCORE, settings["tiling"], keeps_results=True
    )
    length = source.expected_frames or max(frame.number for frame in source)
    spread = 1 + (length * qmc.Halton(1, scramble=False).random(4 * settings["frames"])[1:, 0]).astype(int)
    numbers = list(dict.fromkeys(spread.tolist()))[: settings["frames"]]
    detector = stage_from(settings, "detector")
    evidence: dict[str, Evidence] = {}
    with progress_bar() as progress:
        for number in progress.track(numbers, description="model-labelling"):
            if perf_counter() - start_s > budget_s and len(evidence) >= _MIN_FRAMES:
                console().print(f"Time allows {len(evidence)} of {len(numbers)} frames; minutes= allows more.")
                break
            frames = list(_around(source, number, length))
            if frame := next((frame for frame in frames if frame.number == number), None):
                image, name = np.asarray(frame.image), f"frame_{number - 1:06d}.jpg"
                write_picture(folder / "images" / name, image, cv2.IMWRITE_JPEG_QUALITY, 97)
                witnesses = {
                    "teacher": teacher.detect(frame := scene.blank(frame)).people,
                    "tracks": follow(frames, settings, detector=detector).final.get(number, People.nobody()),
                    **_candidates(detector, frame),
                }
                heard = {witness: people[~scene.ignores(people.centres_px)] for witness, people in witnesses.items()}
                evidence[name] = Evidence.of(frame, heard)
    labels = refined(list(evidence.values())) if len(evidence) >= 2 else []
    if not any(frame.marks for frame in labels):
        raise InputError(f"Nobody was found in {len(evidence)} frames of {source.name}, so there is nothing to learn.")
    labelled = {name: (seen.shape, own) for (name, seen), own in zip(evidence.items(), labels, strict=True)}
    coco.write(folder / LABELS, dict(sorted(labelled.items())), settings["teacher"])


def _around(source: FrameFolder | VideoFile, number: int, length: int) -> Iterator[Frame]:
    step = max(1, round(source.fps / _TRACKING_FPS))
    reach = max(_CONTEXT_FRAMES, round(_CONTEXT_S * source.fps / step))
    return source.nearby([n for n in range(number - reach * step, number + reach * step + 1, step) if 1 <= n <= length])


def _candidates(detector: NetworkDetector, frame: Frame) -> dict[str, People]:
    """The small network's, at its working scale and enlarged for the sake of distant people."""
    sighting, image = detector.detect(frame), np.asarray(frame.image)
    scale = STRIDE_PX * len(np.asarray(sighting.mask_logits)) / len(image)
    return {"network": sighting.people, "magnified": detector.look(image, _MAGNIFICATION * scale).people}
