"""How soon alarms come, and how often in vain."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Timeline:
    """One clip, frame by frame. Unlabelled frames are neither normal nor abnormal."""

    times_s: np.ndarray
    is_normal: np.ndarray
    is_abnormal: np.ndarray
    is_alarm: np.ndarray


def alarm_scores(timelines: Iterable[Timeline]) -> dict[str, float]:
    """An episode is a run of abnormal frames, and is detected if the alarm is on during it.

    The delay is the mean over those detected, and 0 for an alarm that was already on. A false alarm is one that starts
    on a normal frame; its rate is per hour of normal footage.
    """
    delays_s, episodes, false_alarms, normal_s = [], 0, 0, 0.0
    for line in timelines:
        normal_s += line.is_normal.sum() * np.ptp(line.times_s) / max(1, len(line.times_s) - 1)
        false_alarms += int(line.is_normal[runs_of(line.is_alarm)[:, 0]].sum())
        for start, stop in runs_of(line.is_abnormal):
            episodes += 1
            if line.is_alarm[start:stop].any():
                delays_s.append(line.times_s[start + line.is_alarm[start:stop].argmax()] - line.times_s[start])
    return (
        ({"episodes_detected": len(delays_s) / episodes} if episodes else {})
        | ({"alarm_delay_s": float(np.mean(delays_s))} if delays_s else {})
        | ({"false_alarms_per_hour": float(3600 * false_alarms / normal_s)} if normal_s else {})
    )


def runs_of(flags: np.ndarray) -> np.ndarray:
    """The start and stop of each run of true values."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
