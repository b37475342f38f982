"""Builds small inputs, and reads outputs back."""

import csv
from fractions import Fraction

import av
import numpy as np

from crowdlab.records import Frame, People, Sighting
from crowdlab.simulation.clip import SimulatedClip


def write_video(path, images, fps=10, *, times_s=None, rotation_deg=0, options=None):
    tick_s = Fraction(1, 1000 if times_s else fps)
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream("libx264", Fraction(fps), {"crf": "18", "preset": "veryfast"})
        stream.codec_context.height, stream.codec_context.width = images[0].shape[:2]
        stream.codec_context.time_base = tick_s
        if rotation_deg:
            stream.set_display_rotation(rotation_deg)
        for index, image in enumerate(images):
            picture = av.VideoFrame.from_ndarray(image, format="bgr24")
            picture.pts = round((times_s[index] if times_s else index / fps) / tick_s)
            picture.time_base = tick_s
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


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
