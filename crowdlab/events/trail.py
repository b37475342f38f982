"""One person's last few seconds, sampled at one rate, so that no rule depends on the frame rate."""

import math
from collections.abc import Iterator

import numpy as np

TICKS_PER_S = 10
COLUMNS = 12
TIME, X, Y, WIDTH, HEIGHT, SCORE, REACH, RAW_TOP, RAW_WIDTH, FRAME_GAP, SEEN, SPEED = range(COLUMNS)
"""The columns of a sample. `X, Y` is the foot point. `REACH` is the share of the box, from the top, that the silhouette
spans. The raw ones are the detector's, before the tracker smooths the gait away. `SEEN` is 0 where a gap was filled.
`SPEED` is over the ground, in body heights per second."""
FEET = slice(X, Y + 1)
KEPT_TICKS = 5 * TICKS_PER_S
_MAX_SEEN_GAP_S = 0.35
_LOOK_MEMORY_S, _RECENT_LOOK_MEMORY_S = 5.0, 0.3


def tick_at(time_s: float) -> int:
    """The last tick up to this time. Timestamps are often rounded to the millisecond."""
    return math.floor((time_s + 6e-4) * TICKS_PER_S)


def crowns(samples: np.ndarray) -> np.ndarray:
    """The rows of the tops of heads."""
    return samples[..., Y] - samples[..., HEIGHT]


def soles(samples: np.ndarray) -> np.ndarray:
    """The rows where silhouettes end. The network draws a standing body under any head, even a squatter's."""
    return crowns(samples) + samples[..., REACH] * samples[..., HEIGHT]


class Trail:
    def __init__(self, sample: np.ndarray, look: np.ndarray) -> None:
        self.track_id: int | None = None
        """The latest, since a trail can outlast a broken track."""
        self.latest = _just_before(sample)
        """The sample of the last frame that showed this person."""
        self.samples = np.zeros((0, len(sample)))
        self.look = self.recent_look = look
        self.age_ticks = self._fresh = 0

    @property
    def box(self) -> np.ndarray:
        return np.tile(self.latest[FEET], 2) + self.latest[[WIDTH, HEIGHT] * 2] * (-0.5, -1, 0.5, 0)

    def pasts(self) -> Iterator[np.ndarray]:
        """For each tick that this frame added, the samples up to it."""
        return (self.samples[: end + 1] for end in range(len(self.samples) - self._fresh, len(self.samples)))

    def pause(self) -> None:
        self._fresh = 0

    def backfill(self, track_id: int, samples: np.ndarray, look: np.ndarray) -> None:
        """Begins the trail with the samples from before its track was reported."""
        self.latest = _just_before(samples[0])
        for sample in samples:
            self.add(track_id, sample, look)

    def add(self, track_id: int, sample: np.ndarray, look: np.ndarray) -> None:
        frame_gap_s = sample[FRAME_GAP]
        earlier, gap_s = self.latest, max(sample[TIME] - self.latest[TIME], 1e-9)
        ticks = np.arange(tick_at(earlier[TIME]) + 1, tick_at(sample[TIME]) + 1)
        times_s = np.minimum(ticks / TICKS_PER_S, sample[TIME])
        fresh = earlier + (times_s[:, None] - earlier[TIME]) / gap_s * (sample - earlier)
        is_seen = gap_s <= max(_MAX_SEEN_GAP_S, 1.5 * frame_gap_s) and self.track_id in (None, track_id)
        is_seen &= bool(earlier[SEEN])
        fresh[:, TIME], fresh[:, SEEN], fresh[:, SPEED] = times_s, is_seen, 0
        self.samples = np.concatenate([self.samples[-KEPT_TICKS - self._fresh :], fresh])
        self.track_id, self.latest, self._fresh = track_id, sample, self._fresh + len(fresh)
        self.latest[SEEN] = is_seen or len(fresh) > 0  # a break between two ticks must show in the next
        self.age_ticks += len(fresh)
        memory_s = min(_LOOK_MEMORY_S, (1 + self.age_ticks) / TICKS_PER_S)
        self.look = self.look - math.expm1(-frame_gap_s / memory_s) * (look - self.look)
        self.recent_look = self.recent_look - math.expm1(-frame_gap_s / _RECENT_LOOK_MEMORY_S) * (
            look - self.recent_look
        )


def _just_before(sample: np.ndarray) -> np.ndarray:
    return sample - np.eye(len(sample))[TIME] * 1e-3
