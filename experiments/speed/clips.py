"""What is timed. Inputs are made once and kept; results never are."""

from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from recording import DATA_ROOT

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.benchmarks.files import find
from crowdlab.geometry.resizing import resize
from crowdlab.outputs.video_writer import VideoWriter
from crowdlab.storage.atomic import replacing
from crowdlab.storage.cache import cache_folder
from crowdlab.video.video_file import VideoFile

_FPS, _DRAWN_S = 30, 10
_DRAWN_SIZES_PX = ((640, 480), (1920, 1080))
_SEED = 6001
"""No stage was tuned on scenes from this seed."""


def simulated(size_px: tuple[int, int], people: int, duration_s: int = _DRAWN_S) -> Path:
    """At 30 fps. Drawing is slow, so other sizes are resized from two, and longer clips play to and fro."""
    if not (path := cache_folder() / "speed" / f"{size_px[0]}x{size_px[1]}-{people}-{duration_s}s.mp4").exists():
        drawn_px = min(_DRAWN_SIZES_PX, key=lambda drawn_px: abs(drawn_px[0] / drawn_px[1] - size_px[0] / size_px[1]))
        if (size_px, duration_s) == (drawn_px, _DRAWN_S):
            images = (frame.image for frame in SimulatedClip(_scenario(size_px, people)))
        else:
            drawn = [frame.image for frame in VideoFile(simulated(drawn_px, people))]
            images = (resize(image, size_px) for image in islice(cycle(drawn + drawn[-2:0:-1]), duration_s * _FPS))
        with replacing(path) as scratch, closing(VideoWriter(scratch, _FPS)) as writer:
            for index, image in enumerate(images):
                writer.add(image, index / _FPS)
            writer.finish()
    return path


def _scenario(size_px: tuple[int, int], people: int) -> Scenario:
    """A fifth of the people stand, and the largest crowd is seen from farther up."""
    camera = Camera(*size_px, *((16.0, 50.0, 0.6) if people > 100 else ()))
    return Scenario(_DRAWN_S, _FPS, people - people // 5, people // 5, camera=camera, seed=_SEED)


def mot17_detections() -> Path:
    return find(DATA_ROOT / "mot", "MOT17-04-FRCNN/det/det.txt")


def crowd_detections(people: int, frames: int = 300) -> Path:
    """Walkers 80 px tall, each with 3 square body heights to themselves. One box in twenty is missed."""
    rng, rows = np.random.default_rng(_SEED), []
    starts_px, steps_px = rng.uniform(0, 80 * np.sqrt(3 * people), (people, 2)), rng.normal(0, 1.5, (people, 2))
    for number in range(1, frames + 1):
        boxes = np.hstack([starts_px + number * steps_px, np.tile((30, 80), (people, 1))]) + rng.normal(
            0, 1, (people, 4)
        )
        found = np.column_stack([np.tile((number, -1), (people, 1)), boxes, rng.uniform(0.5, 1, people)])
        rows.append(found[rng.random(people) > 0.05])
    with replacing(path := cache_folder() / "speed" / f"detections-{people}.txt") as scratch:
        np.savetxt(scratch, np.vstack(rows), "%.2f", ",")
    return path
