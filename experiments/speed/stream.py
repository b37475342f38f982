"""Runs one tool over one input, and prints how fast results came. The peers' environment runs it too."""

import json
import os
import sys
from time import time


def crowdlab(video):
    from crowdlab import analyze

    return analyze(video, device="cpu")


def decoding(video):
    import av

    return (frame.to_ndarray(format="bgr24") for frame in av.open(video).decode(video=0))


def yolo(video, model, device):
    from ultralytics import YOLO

    options = {"imgsz": (480, 640), "classes": [0], "device": device, "half": device != "cpu", "verbose": False}
    return YOLO(model, task="detect").track(video, stream=True, tracker="bytetrack.yaml", **options)


def our_tracker(rows):
    from crowdlab.assembly import settings_from, stage_from
    from crowdlab.records import Frame, People

    tracker = stage_from(settings_from([f"detections={rows}"]), "tracker")
    frames = [(Frame(n + 1, n / 30, None), People(*found)) for n, found in enumerate(_detections(rows))]
    return (tracker.update(*frame) for frame in frames)


def bytetrack(rows):
    from supervision import Detections
    from trackers import ByteTrackTracker

    frames = [Detections(boxes, confidence=scores) for boxes, scores in _detections(rows)]
    return map(ByteTrackTracker(frame_rate=30).update, frames)


def _detections(path):
    import numpy as np

    table = np.loadtxt(path, delimiter=",")
    table[:, 4:6] += table[:, 2:4]
    return [(rows[:, 2:6], rows[:, 6]) for rows in (table[table[:, 0] == n] for n in np.unique(table[:, 0]))]


if __name__ == "__main__":
    times_s = [time() for _ in globals()[sys.argv[1]](*sys.argv[2:])]
    first_s, steady_fps = times_s[0] - float(os.environ["STARTED_AT"]), (len(times_s) - 1) / (times_s[-1] - times_s[0])
    print(json.dumps({"frames": len(times_s), "first_s": first_s, "steady_fps": steady_fps}))
