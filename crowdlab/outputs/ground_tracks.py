"""`trajectories.txt`: foot points in metres, in the text format that PedPy loads."""

import numpy as np

from crowdlab.scene import Ground
from crowdlab.storage.mot_rows import group_rows, people_of


def ground_header(fps: float) -> str:
    return f"# framerate: {fps:.6f}\n# id frame x/m y/m z/m\n"


def ground_rows(
    tracks: np.ndarray,
    numbers: np.ndarray,
    times_s: np.ndarray,
    ground: Ground,
    fps: float,
    span_s: tuple[float, float],
) -> str:
    """PedPy takes frames for a steady clock, so each track is sampled at the nominal rate, through its gaps too."""
    rows = []
    for track in group_rows(tracks, 1):
        places_m = ground.to_metres(people_of(track).feet_px)
        if (on_ground := np.isfinite(places_m[:, 0])).any():
            seen = np.interp(track[on_ground, 0], numbers, times_s) * fps + 1
            beats = np.arange(round(seen[0]), round(seen[-1]) + 1)
            beats = beats[(span_s[0] <= (beats - 1) / fps) & ((beats - 1) / fps < span_s[1])]
            places = zip(beats, *(np.interp(beats, seen, axis) for axis in places_m[on_ground].T), strict=True)
            rows += [f"{track[0, 1]:.0f} {beat} {x:.3f} {y:.3f} 0\n" for beat, x, y in places]
    return "".join(rows)
