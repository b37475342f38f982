"""Builds small inputs, and reads outputs back."""

import csv
import os
import shutil
import subprocess
import sys
import time
from fractions import Fraction

import av
import cv2
import numpy as np

from crowdlab.records import Frame, People, Sighting
from crowdlab.simulation.clip import SimulatedClip

SMALL = "detector.working_scale.max_area_px=110000"
"""For tests that are not about detection: the network then looks at one small size, with no survey of others."""


def write_video(path, images, fps=10, *, times_s=None, rotation_deg=0, options=None, codec="libx264", **traits):
    """`traits` are those of the encoder, such as `pix_fmt`."""
    is_h264 = codec == "libx264"
    tick_s = Fraction(1, 1000) if times_s else 1 / Fraction(fps)
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream(codec, Fraction(fps), {"crf": "18", "preset": "veryfast"} if is_h264 else {})
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        stream.codec_context.time_base = tick_s
        for name, value in (traits | ({} if is_h264 else {"bit_rate": 4_000_000})).items():
            setattr(stream.codec_context, name, value)
        if rotation_deg:
            stream.set_display_rotation(rotation_deg)
        for index, image in enumerate(images):
            picture = av.VideoFrame.from_ndarray(image, format="bgr24")
            picture.pts = round((times_s[index] if times_s else index / fps) / tick_s)
            picture.time_base = tick_s
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def drifting(count, shape=(96, 128)):
    """Smooth pictures, which compress as real ones do. Each is the one before, moved a little."""
    scenery = cv2.resize(noise(1, (6, 8, 3))[0], shape[::-1], interpolation=cv2.INTER_CUBIC)
    return [np.roll(scenery, 2 * index, 1) for index in range(count)]


def started(*words, preamble="pass", **options):
    """`crowdlab run` in a process of its own, after a line of Python."""
    code = f"{preamble}\nimport sys, crowdlab.cli; sys.exit(crowdlab.cli.main())"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-c", code, "run", *map(str, words)], **pipes | options)


def wait_for(condition, timeout_s=60):
    end_s = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < end_s, "it did not happen in time"
        time.sleep(0.02)
    return result


def noise(count, shape=(48, 64, 3)):
    return list(np.random.default_rng(0).integers(0, 256, (count, *shape), dtype=np.uint8))


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def alarms_in(folder):
    return [row for row in read_csv(folder / "events.csv") if row["kind"] == "crowd_anomaly"]


def people_at(*feet, height=100.0, score=0.9):
    feet = np.array(feet, float).reshape(-1, 2)
    return People(np.hstack([feet - (0.2 * height, height), feet + (0.2 * height, 0)]), np.full(len(feet), score))


def blind_frame(index, fps):
    return Frame(index + 1, index / fps, None)


class Oracle:
    """A scenario's frames, and a detector that answers with their truth."""

    def __init__(self, scenario):
        self.frames, self.truths = zip(*SimulatedClip(scenario).with_truth(), strict=True)

    def detect(self, frame):
        truth = self.truths[frame.number - 1]
        seen = truth.people[truth.visible_share > 0.3]
        return Sighting(People(seen.boxes, seen.scores), np.where(truth.id_map > 0, 5, -5).astype(np.float32))


def exported_networks(cache):
    """Copies into another cache what is slow to make."""
    passing = shutil.ignore_patterns(".*", "*.lock")
    return shutil.copytree(os.environ["CROWDLAB_CACHE"] + "/networks", cache / "networks", ignore=passing)
