"""The labelled tracks of CAVIAR's lobby sequences (EC project IST 2001 37540)."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from lxml import etree

from crowdlab.benchmarks.files import MissingDataError
from crowdlab.errors import InputError
from crowdlab.storage import mot_rows
from crowdlab.storage.finding import find_all

FPS = 25.0
_LABELS = {"running": ("movement", "running"), "squatting": ("context", "drop down")}
KINDS = tuple(_LABELS)


@dataclass(frozen=True)
class Lobby:
    name: str
    frames: int
    tracks: mot_rows.PeopleByFrame
    labelled: dict[tuple[str, int], list[int]]
    """The frame numbers of each kind of event and track."""


def load(folder: Path) -> list[Lobby]:
    if not (paths := find_all(folder, "*gt*.xml")):
        raise MissingDataError(folder, "ground truth files (*gt*.xml)")
    try:
        return [_lobby(path := each) for each in paths]
    except (etree.XMLSyntaxError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a whole CAVIAR file; download it again.") from error


def _lobby(path: Path) -> Lobby:
    rows, labelled, number = [], defaultdict(list), 0
    for frame in etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False)).iterfind("frame"):
        number = int(frame.get("number")) + 1
        for person in frame.iterfind("objectlist/object"):
            x, y, width, height = (float(person.find("box").get(key)) for key in ("xc", "yc", "w", "h"))
            if min(width, height) > 0:
                rows.append(
                    [
                        number,
                        track := int(person.get("id")) + 1,
                        x - width / 2,
                        y - height / 2,
                        x + width / 2,
                        y + height / 2,
                        1,
                    ]
                )
                for kind in (kind for kind, (tag, text) in _LABELS.items() if person.findtext(f".//{tag}") == text):
                    labelled[kind, track].append(number)
    return Lobby(path.stem, number, mot_rows.by_frame(np.reshape(rows, (-1, 7))), dict(labelled))
