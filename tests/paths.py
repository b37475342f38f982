"""People on scripted paths, as detections, and the events that a whole run makes of them."""

from functools import cache

import numpy as np

from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.evaluation.following import Known
from crowdlab.records import People
from crowdlab.scene import Scene
from crowdlab.video.source import Clock

HEIGHT_PX = 100
_composed = cache(settings_from)


def along(*keys):
    """From keys of `time, x, y` and optionally height: the box at a time, or None outside their span."""
    times_s, *columns = np.transpose([(*key, HEIGHT_PX)[:4] for key in keys])

    def box_at(time_s):
        x, y, height = (np.interp(time_s, times_s, column) for column in columns)
        return [x - 20, y - height, x + 20, y] if times_s[0] <= time_s <= times_s[-1] else None

    return box_at


def boxes_of(paths, duration_s, fps, jitter_px=0.0):
    rng, frames = np.random.default_rng(0), {}
    for index in range(round(duration_s * fps)):
        boxes = np.reshape([box for path in paths if (box := path(index / fps))], (-1, 4))
        frames[index + 1] = People(boxes + rng.normal(0, jitter_px, boxes.shape), np.full(len(boxes), 0.9))
    return frames


def results_of(paths, duration_s, *settings, fps=10, jitter_px=0.5, **scene):
    boxes = boxes_of(paths, duration_s, fps, jitter_px)
    pipeline = pipeline_from(_composed(settings), scene=Scene(**scene), detector=Known(boxes), observer=None)
    return list(pipeline.run(Clock("", len(boxes), fps)))


def last_of_each(results):
    return sorted({e.identity: e for result in results for e in result.events}.values(), key=lambda e: e.start_s)


def events_of(*arguments, **options):
    return last_of_each(results_of(*arguments, **options))


def kinds(events):
    return [event.kind for event in events]
