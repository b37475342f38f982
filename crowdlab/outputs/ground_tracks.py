"""`trajectories.txt`: foot points in metres, in the text format that PedPy loads."""

from pathlib import Path

import numpy as np

from crowdlab.records import People
from crowdlab.scene import Ground
from crowdlab.storage.atomic import replacing
from crowdlab.storage.mot_rows import group_rows


def write_ground_tracks(
    path: Path, tracks: np.ndarray, frames: dict[str, np.ndarray], ground: Ground, fps: float
) -> None:
    """PedPy takes frames for a steady clock, so each track is sampled at the nominal rate, through its gaps too."""
    rows = [np.zeros((0, 5))]
    for track in group_rows(tracks, 1):
        places_m = ground.to_metres(People(track[:, 2:6], track[:, 6]).feet_px)
        if (on_ground := np.isfinite(places_m[:, 0])).any():
            beats = np.interp(track[on_ground, 0], frames["frame"], frames["time_s"]) * fps + 1
            numbers = np.arange(round(beats[0]), round(beats[-1]) + 1)
            x, y = (np.interp(numbers, beats, axis) for axis in places_m[on_ground].T)
            rows.append(np.column_stack(np.broadcast_arrays(track[0, 1], numbers, x, y, 0)))
    with replacing(path) as scratch:
        np.savetxt(
            scratch, np.concatenate(rows), "%d %d %.3f %.3f %d", header=f"framerate: {fps:.6f}\nid frame x/m y/m z/m"
        )
