"""The course for a user's own labels."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from hydra.utils import instantiate

from crowdlab.assembly import Settings, scene_from, stage_from
from crowdlab.errors import InputError
from crowdlab.evaluation import own_anomalies, own_people
from crowdlab.evaluation.own_data import marked
from crowdlab.labels.clips import Part
from crowdlab.labels.reading import OwnData
from crowdlab.labels.sheet import write_sheet
from crowdlab.outputs.terminal import progress_bar
from crowdlab.recipes.course import CROP_SIDE_PX, Course, Lesson, is_from_encoder, starting_network
from crowdlab.training.network.completion import Completion
from crowdlab.training.network.crops import Crops
from crowdlab.training.network.fitting import Schedule
from crowdlab.training.network.pictures import Picture
from crowdlab.training.network.sources import Source
from crowdlab.training.splitting import split_frames

_STEPS_PER_FRAME, _STEP_RANGE = 12, (600, 6000)
_FROM_ENCODER_FACTOR = 3
_MIN_CUTOUTS = 10
_CROWD = 10
"""In people per frame. From here up, a fitted density map counts better than tracks do."""


def own_course(data: OwnData, settings: Settings) -> Course:
    scene, notes = scene_from(settings), list(data.notes)
    for clip in data.clips if scene.ignore else ():
        scene.check_fits(next(iter(clip.source)))
    draw_labels, clips = (
        partial(write_sheet, clips=data.clips, scene=scene),
        own_anomalies.labelled_clips(data, settings),
    )
    course = Course(data.key, notes, draw_labels, clips=clips, model_labelled=data.model_labelled)
    if not data.labelled:
        return course
    fit, held, words = split_frames(data.labelled, settings["held_out"])
    if not any(clip.labels[n].marks or clip.labels[n].roles for clip, numbers in fit.items() for n in numbers):
        raise InputError("Nobody is marked in the frames to learn from; is the class of people mapped to 'person'?")
    frames = [(clip, number) for clip, numbers in fit.items() for number in numbers]
    if len(frames) > (most := settings.get("max_frames", len(frames))):
        notes.append(f"Learning from {most} of {len(frames)} frames, evenly spread; max_frames= allows more")
        fit = {}
        for clip, number in (frames[index] for index in np.linspace(0, len(frames) - 1, most).astype(int)):
            fit.setdefault(clip, []).append(number)
    return replace(
        course,
        notes=[*notes, words],
        lesson=partial(_lesson, fit, data.point_drop, settings),
        examine=lambda used: own_people.score(held, data.point_drop, used, marked(words, data), known=fit),
    )


def _lesson(fit: Part, point_drop: float, settings: Settings) -> Lesson:
    network, is_bare = starting_network(settings), is_from_encoder(settings)
    look = None if is_bare else stage_from(settings, "detector").look
    completion = Completion(look, scene := scene_from(settings), point_drop, settings.get("person_height_px"))
    pictures: list[Picture] = []
    with progress_bar() as progress:
        task = progress.add_task("pictures", total=sum(map(len, fit.values())))
        for clip, numbers in fit.items():
            preprocessor, frames = stage_from(settings, "preprocessor"), map(scene.blank, clip.frames(numbers))
            prepared = map(preprocessor.prepare, frames) if preprocessor else frames
            labelled = ((frame, clip.labels[frame.number]) for frame in progress.track(prepared, task_id=task))
            pictures += completion.pictures(labelled, instantiate(settings["detector"]["working_scale"]))
    if not pictures:
        raise InputError("None of the frames to learn from can be decoded.")
    paste_chance = 0.4 if len(completion.cutouts) >= _MIN_CUTOUTS else 0.0
    source = Source(pictures, 1.0, None, paste_chance, degrade_chance=0.3, scale_spread=0.12)
    crops = Crops([source], completion.cutouts, CROP_SIDE_PX, settings["seed"], [_background(pictures)])
    steps = int(np.clip(_STEPS_PER_FRAME * len(pictures), *_STEP_RANGE))
    are_counted = all(clip.labels[number].is_counted for clip, numbers in fit.items() for number in numbers)
    tuning = {"counter.density_alone": are_counted and float(np.mean([len(p.heads) for p in pictures])) >= _CROWD}
    if is_bare:
        return Lesson(network, crops, Schedule(_FROM_ENCODER_FACTOR * steps, learning_rate=2e-3), dict(tuning))
    # A few frames must not wipe out what the network knows.
    rate = float(np.interp(len(pictures), (50, 500), (5e-4, 1.5e-3)))
    return Lesson(network, crops, Schedule(steps, learning_rate=rate), dict(tuning))


def _background(pictures: list[Picture]) -> np.ndarray:
    """The scene without those who move."""
    some = pictures[:: 1 + len(pictures) // 15]
    return np.median([cv2.resize(p.image, some[0].image.shape[1::-1]) for p in some], axis=0).astype(np.uint8)
