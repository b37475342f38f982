"""A sheet of labels drawn on their frames, so that a wrong reading shows at a glance."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from crowdlab.geometry.resizing import resize
from crowdlab.geometry.sketch import BLUE, GREEN, YELLOW
from crowdlab.labels.clips import Clip
from crowdlab.labels.marks import PERSON, FrameLabels
from crowdlab.outputs.contact_sheet import contact_sheet
from crowdlab.scene import Scene
from crowdlab.storage.pictures import write_picture

_CELL_PX = (640, 480)
_PEOPLE_CELLS, _ANOMALY_CELLS = 12, 4


def write_sheet(path: Path, clips: list[Clip], scene: Scene) -> None:
    """Frames are taken evenly: labelled ones, the middles of abnormal ranges, and normal moments."""
    judged = [clip for clip in clips if clip.abnormal_s is not None]
    labelled = [(clip, number) for clip in clips for number in sorted(clip.labels)]
    abnormal = [(c, round(sum(span) / 2 * c.source.fps) + 1) for c in judged for span in c.abnormal_s or ()]
    moments = [(clip, 1 + round(share * (clip.length - 1))) for clip in judged for share in (0.1, 0.4, 0.6, 0.9)]
    normal = [(clip, number) for clip, number in moments if not clip.is_abnormal[number - 1]]
    titles: dict[Clip, dict[int, str]] = defaultdict(dict)
    for frames, most, title in (
        (labelled, _PEOPLE_CELLS, ""),
        (abnormal, _ANOMALY_CELLS, ", abnormal"),
        (normal, _ANOMALY_CELLS, ", normal"),
    ):
        for index in np.linspace(0, len(frames) - 1, min(most, len(frames))).round().astype(int):
            clip, number = frames[index]
            titles[clip][min(number, clip.length)] = title
    drawings = {
        f"{clip.name[-40:]}, frame {frame.number}{chosen[frame.number]}": _drawn(
            np.asarray(scene.blank(frame).image), clip.labels.get(frame.number, FrameLabels())
        )
        for clip, chosen in titles.items()
        for frame in clip.frames(chosen)
    }
    write_picture(path, contact_sheet(drawings, _CELL_PX))


def _drawn(image: np.ndarray, labels: FrameLabels) -> np.ndarray:
    """People are green, points yellow, and ignored regions blue."""
    if (roles := labels.pixel_roles(image.shape)) is not None:
        tints = np.where(roles[..., None] == PERSON, GREEN, BLUE)
        image = np.where(roles[..., None] > 0, (image + tints) // 2, image).astype(np.uint8)
    scale = min(np.divide(_CELL_PX, image.shape[1::-1]))
    image = resize(image, (max(1, int(image.shape[1] * scale)), max(1, int(image.shape[0] * scale))))
    for box, colour in [(box, BLUE) for box in labels.ignored] + [(mark.box, GREEN) for mark in labels.marks]:
        start, end = np.round(box * scale).astype(int).reshape(2, 2).tolist()
        if start == end:
            cv2.circle(image, start, 3, YELLOW, cv2.FILLED)
        else:
            cv2.rectangle(image, start, end, colour)
    return image
