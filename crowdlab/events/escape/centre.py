"""Where backward lines meet most densely."""

import numpy as np
from scipy.spatial import KDTree

AGREEING_DEG = 30
_MIN_ANGLE_DEG, _MAX_DEVIATION_DEG = 10, 45
_MAX_LINES = 80
_GRID = 24


def escape_centre(
    points_px: np.ndarray, directions: np.ndarray, size_px: np.ndarray, neighbour_share: float
) -> np.ndarray | None:
    """The mean of the densest intersection's neighbours, who are this share of all. None without intersections."""
    chosen = np.linspace(0, len(points_px) - 1, min(len(points_px), _MAX_LINES)).astype(int)
    meetings_px = intersections(points_px[chosen], directions[chosen])
    meetings_px = meetings_px[((meetings_px >= 0) & (meetings_px <= size_px)).all(axis=1)]
    if len(meetings_px) < 3:
        return None
    neighbours = max(3, round(neighbour_share * len(meetings_px)))
    distances, nearest = KDTree(meetings_px).query(meetings_px[:: 1 + len(meetings_px) // 200], neighbours)
    return meetings_px[nearest[distances[:, -1].argmin()]].mean(axis=0)


def refined(centre_px: np.ndarray, points_px: np.ndarray, directions: np.ndarray, size_px: np.ndarray) -> np.ndarray:
    """The place from which the lines deviate least. People run for exits, so lines may meet best inside one group."""
    grid = np.indices((_GRID, _GRID)).reshape(2, -1).T / (_GRID - 1) - 0.5

    def best(places_px: np.ndarray) -> np.ndarray:
        return places_px[deviations_deg(points_px - places_px[:, None], directions).clip(max=120).sum(axis=1).argmin()]

    rough_px = best(np.vstack([centre_px, (grid + 0.5) * size_px]))
    return best(np.vstack([rough_px, rough_px + grid * 2 * size_px / _GRID])).clip(0, size_px)


def intersections(points: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Of each two lines, by cross products, since slopes fail on vertical lines.

    Strays are left out: those ahead of either point, and those of lines so nearly parallel that noise decides them.
    """
    first, second = np.triu_indices(len(points), 1)
    places, ways = _complex(points), _complex(directions)
    ways = ways / np.abs(ways).clip(1e-12)
    sines = (ways[first].conj() * ways[second]).imag
    first, second, sines = (
        values[np.abs(sines) > np.sin(np.radians(_MIN_ANGLE_DEG))] for values in (first, second, sines)
    )
    apart = (places[second] - places[first]).conj()
    along_first, along_second = (apart * ways[second]).imag / sines, (apart * ways[first]).imag / sines
    meetings = (places[first] + along_first * ways[first])[(along_first < 0) & (along_second < 0)]
    return np.column_stack([meetings.real, meetings.imag])


def spread_out(away: np.ndarray, directions: np.ndarray) -> bool:
    """Whether the ways from a centre explain these directions well, and clearly better than any one way does."""
    one_way = np.median(
        deviations_deg(directions[:, None], directions[:: 1 + len(directions) // _MAX_LINES]), axis=0
    ).min()
    from_centre = np.median(deviations_deg(away, directions))
    return bool(one_way > _MIN_ANGLE_DEG and from_centre < min(_MAX_DEVIATION_DEG, 0.6 * one_way))


def deviations_deg(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.abs(np.angle(_complex(first) * _complex(second).conj(), deg=True))


def _complex(vectors: np.ndarray) -> np.ndarray:
    return vectors @ np.array([1, 1j])
