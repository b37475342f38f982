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
    lobbies: dict[str, Lobby] = {}
    for path in paths:
        try:
            root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
            name = root.get("name", path.stem)
            if name not in lobbies:  # one sequence was labelled three times
                lobbies[name] = _lobby(name, root)
        except (etree.XMLSyntaxError, AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a whole CAVIAR file; download it again.") from error
    return list(lobbies.values())


def _lobby(name: str, root: etree._Element) -> Lobby:
    rows, labelled, number = [], defaultdict(list), 0
    for frame in root.iterfind("frame"):
        number = int(frame.get("number")) + 1
        for person in frame.iterfind("objectlist/object"):
            x, y, width, height = map(float, map(person.find("box").get, ("xc", "yc", "w", "h")))
            if min(width, height) > 0:
                track = int(person.get("id")) + 1
                rows.append([number, track, x - width / 2, y - height / 2, x + width / 2, y + height / 2, 1])
                for kind in (kind for kind, (tag, text) in _LABELS.items() if person.findtext(f".//{tag}") == text):
                    labelled[kind, track].append(number)
    return Lobby(name, number, mot_rows.by_frame(np.reshape(rows, (-1, 7))), dict(labelled))
