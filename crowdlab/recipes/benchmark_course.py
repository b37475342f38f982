"""The courses for the benchmarks' training splits. They made the shipped benchmark networks."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from crowdlab.assembly import Settings, stage_from
from crowdlab.assembly.settings import counts_plain_frames
from crowdlab.benchmarks import camvid
from crowdlab.benchmarks.clips import ABNORMAL, ClipSet
from crowdlab.benchmarks.points import PointSet
from crowdlab.errors import InputError
from crowdlab.evaluation.result import Evaluation
from crowdlab.evaluation.running import evaluate, load_data
from crowdlab.preprocessing.enhancement import Enhancer
from crowdlab.recipes.course import CROP_SIDE_PX, Course, Lesson, is_from_encoder, starting_network
from crowdlab.records import People, Sighting
from crowdlab.segmentation.detector import working_size_px
from crowdlab.storage.fingerprints import data_key
from crowdlab.training.network.class_labels import ClassCrops, class_losses
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule
from crowdlab.training.network.point_labels import pictures_of
from crowdlab.training.network.sources import Source
from crowdlab.training.network.whole_frames import WholeFrames, counting_losses

_STEPS = {"ucsd": 4000, "mall": 6000, "camvid": 3000}
_LEARNING_RATE = 1.5e-3
_ON_WHOLE_FRAMES = Schedule(1200, batch_size=1, learning_rate=5e-4, losses=counting_losses, keeps_statistics=True)


def benchmark_course(settings: Settings) -> Course:
    name, data = settings["choices"]["benchmark"], load_data(settings)
    course = Course(data_key(Path(settings["data_root"], name)))
    if isinstance(data, ClipSet):
        clips = [replace(clip, labels=clip.labels.clip(max=ABNORMAL)) for clip in data.normal_clips or data.clips]
        return replace(course, clips=clips)
    if name not in _STEPS:
        raise InputError(f"benchmark={name} has no training split; to learn from its labels, give them as data=PATH.")
    if isinstance(data, PointSet):
        return replace(course, lesson=partial(_from_points, data, _STEPS[name], settings), examine=_on_validation)
    return replace(
        course, lesson=partial(_from_classes, data["train"], settings), examine=_on_validation, has_before=False
    )


def _on_validation(settings: Settings) -> Evaluation:
    return evaluate(settings | {"split": "val"})


def _from_points(data: PointSet, steps: int, settings: Settings) -> Lesson:
    shape, detector = data.camera.region.shape, None if is_from_encoder(settings) else stage_from(settings, "detector")
    scale = np.sqrt(settings["detector"]["working_scale"]["max_area_px"] / data.camera.region.size)

    def look(image: np.ndarray) -> Sighting:
        return detector.look(image, scale) if detector else Sighting(People.nobody(), np.zeros((2, 2), np.float32))

    # Counting by silhouettes needs well-trained masks, and a new decoder needs batch statistics: both learn from crops.
    on_crops = not counts_plain_frames(settings) or not detector
    size_px, enhance = working_size_px(shape, scale), Enhancer().enhance if on_crops else None
    pictures = [picture for clip in data.fit for picture in pictures_of(clip, size_px, look, enhance)]
    network, tuning = starting_network(settings), {"counter.density_alone": True}
    if not on_crops:
        return Lesson(network, WholeFrames(pictures, settings["seed"]), _ON_WHOLE_FRAMES, dict(tuning))
    source = Source(pictures, 1.0, None, paste_chance=0.0, degrade_chance=0.25)
    crops = Crops([source], [], CROP_SIDE_PX, settings["seed"])
    return Lesson(network, crops, Schedule(steps, learning_rate=_LEARNING_RATE), dict(tuning))


def _from_classes(training: camvid.LabelledPictures, settings: Settings) -> Lesson:
    pictures = list(training)
    pictures += [(Enhancer().enhance(image), labels) for image, labels in pictures]
    crops = ClassCrops(pictures, len(camvid.CLASSES), CROP_SIDE_PX, settings["seed"])
    schedule = Schedule(_STEPS["camvid"], learning_rate=_LEARNING_RATE, losses=class_losses)
    return Lesson(starting_network(settings, camvid.CLASSES), crops, schedule, {})
