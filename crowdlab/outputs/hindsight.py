"""Goes through `tracks.txt` once a source has ended, a stretch at a time, so that memory does not grow with it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Protocol

import numpy as np

from crowdlab.outputs.figures import TrackMaps
from crowdlab.outputs.ground_tracks import ground_header, ground_rows
from crowdlab.scene import Ground
from crowdlab.storage import mot_rows
from crowdlab.storage.atomic import replacing
from crowdlab.storage.row_file import RowFile

_STRETCH_S = 40.0
_MARGIN_S = 10.0
"""Longer than any gap in a track, and than smoothing reaches."""


class Smoother(Protocol):
    def smooth(self, table: np.ndarray, numbers: np.ndarray, times_s: np.ndarray) -> np.ndarray: ...


def revise_tracks(
    folder: Path,
    frames: dict[str, np.ndarray],
    fps: float,
    smoother: Smoother | None,
    ground: Ground | None,
    maps: TrackMaps,
    replacements: ExitStack,
) -> int:
    """Smooths them, writes them in metres, and draws them on the maps. Returns how many there are.

    The new files take their places when `replacements` closes.
    """
    numbers, times_s, ids = frames["frame"], frames["time_s"], set()

    def replaced(name: str) -> RowFile:
        return replacements.enter_context(closing(RowFile(replacements.enter_context(replacing(folder / name)))))

    smoothed = replaced("tracks.txt") if smoother else None
    if in_metres := ground and replaced("trajectories.txt"):
        in_metres.write(ground_header(fps))
    for table, start_s, end_s in _stretches(folder / "tracks.txt", numbers, times_s):
        near = slice(*np.searchsorted(times_s, (start_s - _MARGIN_S, end_s + _MARGIN_S)).tolist())
        table = smoother.smooth(table, numbers[near], times_s[near]) if smoother else table
        if ground and in_metres:
            in_metres.write(ground_rows(table, numbers[near], times_s[near], ground, fps, (start_s, end_s)))
        row_times_s = times_s[np.searchsorted(numbers, table[:, 0])]
        table = table[(start_s <= row_times_s) & (row_times_s < end_s)]
        if smoothed:
            for frame in mot_rows.by_frame(table).items():
                smoothed.write(mot_rows.format_rows(*frame))
        ids |= set(np.unique(table[:, 1]).tolist())
        maps.add(table)
    return len(ids)


def _stretches(path: Path, numbers: np.ndarray, times_s: np.ndarray) -> Iterator[tuple[np.ndarray, float, float]]:
    """The rows from a start to an end, with a margin on both sides."""
    held, start_s = np.zeros((0, 7)), -np.inf
    for block in mot_rows.own_blocks(path):
        held = np.concatenate([held, block[block[:, 0] <= numbers[-1]]])
        held_s = times_s[np.searchsorted(numbers, held[:, 0])]
        if len(held) and (end_s := held_s[-1] - _MARGIN_S) - max(start_s, held_s[0]) > _STRETCH_S:
            yield held[held_s < end_s + _MARGIN_S], start_s, end_s
            held, start_s = held[held_s >= end_s - _MARGIN_S], end_s
    yield held, start_s, np.inf
