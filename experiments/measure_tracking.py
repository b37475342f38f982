"""HOTA on two MOT15 sequences, with ablations and a baseline that needs no network."""

from types import SimpleNamespace

import cv2
import numpy as np
from recording import DATA_ROOT, record

from crowdlab.assembly import pipeline_from, settings_from, stage_from
from crowdlab.benchmarks import mot
from crowdlab.geometry.boxes import from_corner_and_size
from crowdlab.metrics.tracking import hota
from crowdlab.records import Frame, People, Sighting
from crowdlab.storage import mot_rows
from crowdlab.video.frame_folder import FrameFolder

SEQUENCES = ("PETS09-S2L1", "TUD-Stadtmitte")
SETTINGS = settings_from()


class Blobs:
    """The trivial detector: each foreground blob is a person."""

    def __init__(self) -> None:
        self._background = cv2.createBackgroundSubtractorMOG2()

    def detect(self, frame: Frame) -> Sighting:
        foreground = cv2.medianBlur((self._background.apply(frame.image) == 255).astype(np.uint8), 5)
        blobs = cv2.connectedComponentsWithStats(cv2.morphologyEx(foreground, cv2.MORPH_CLOSE, np.ones((9, 5))))[2][1:]
        boxes = from_corner_and_size(blobs[blobs[:, 4] > 300, :4])
        return Sighting(People(boxes, np.ones(len(boxes))))


def measure(name: str) -> dict[str, str]:
    folder = mot.sequence(DATA_ROOT, name)
    frames, truth = list(FrameFolder(folder)), mot.truth(folder)
    network = stage_from(SETTINGS, "detector")
    sightings = {frame.number: network.detect(frame) for frame in frames}
    replay = SimpleNamespace(detect=lambda frame: sightings[frame.number])

    def causal(**parts: object) -> mot_rows.PeopleByFrame:
        return {result.frame.number: result.people for result in pipeline_from(SETTINGS, **parts).run(frames)}

    def final(tracks: mot_rows.PeopleByFrame) -> mot_rows.PeopleByFrame:
        numbers, times_s = np.array([(frame.number, frame.time_s) for frame in frames]).T
        return mot_rows.by_frame(stage_from(SETTINGS, "smoother").smooth(mot_rows.as_table(tracks), numbers, times_s))

    live = causal(detector=replay)
    variants = {
        "default, final `tracks.txt`": final(live),
        "default, causal": live,
        "without verification": final(causal(detector=replay, verifier=SimpleNamespace(verify=lambda _, s: s.people))),
        "baseline: foreground blobs, same tracker": final(causal(detector=Blobs())),
    }
    return {variant: f"{100 * hota(truth=truth, tracks=tracks).hota:.1f}" for variant, tracks in variants.items()}


if __name__ == "__main__":
    columns = [measure(name) for name in SEQUENCES]
    record("tracking", ["HOTA", *SEQUENCES], [[variant, *(c[variant] for c in columns)] for variant in columns[0]])
