"""Another detector's results, in place of the network."""

import sqlite3
import weakref
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.records import Frame, People, Sighting
from crowdlab.storage import mot_rows

_BELIEVED = 0.6
"""A score that can start a track."""
_RANKING = f"""
UPDATE rows SET score = {_BELIEVED} + (1 - {_BELIEVED}) * rank
FROM (SELECT rowid AS id, cume_dist() OVER (ORDER BY score) AS rank FROM rows) WHERE rows.rowid = id
"""


class GivenDetections:
    """The rows may come in any order, and a day has millions, so they wait in a temporary database on disk."""

    finds_masks = False

    def __init__(self, path: str | Path) -> None:
        self._rows = rows = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, rows.close).atexit = False
        rows.execute("CREATE TABLE rows (frame INTEGER, x1, y1, x2, y2, score)")
        for block in mot_rows.read_blocks(Path(path)):
            rows.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?)", np.delete(block, 1, axis=1).tolist())
        self.last_frame, lowest, highest = rows.execute(
            "SELECT max(frame), min(score), max(score) FROM rows"
        ).fetchone()
        if self.last_frame is None:
            raise InputError(f"{path} holds no MOT rows; give lines of frame, id, left, top, width, height, score.")
        if lowest < 0 or not _BELIEVED <= highest <= 1:  # not probabilities, so they only rank
            rows.execute(_RANKING)
        rows.execute("CREATE INDEX frames ON rows (frame)")

    def detect(self, frame: Frame) -> Sighting:
        found = self._rows.execute("SELECT * FROM rows WHERE frame = ? ORDER BY rowid", [int(frame.number)]).fetchall()
        table = np.reshape(found, (-1, 6))
        return Sighting(People(table[:, 1:5], table[:, 5]))
