"""Holds out whole clips or stretches of time. Neighbouring frames are near copies, so never single frames."""

import math
from dataclasses import replace

import numpy as np

from crowdlab.benchmarks.clips import NORMAL, UNLABELLED, LabelledClip
from crowdlab.errors import InputError
from crowdlab.labels.clips import Part
from crowdlab.metrics.alarms import runs_of

_GAP_S = 2.0
_MIN_CLIPS = 3


def split_frames(labelled: Part, share: float) -> tuple[Part, Part, str]:
    """The frames to fit, those to hold out, and the protocol in words."""
    clips, sizes = list(labelled), np.array([len(numbers) for numbers in labelled.values()])
    if sizes.sum() < 2:
        raise InputError("Training needs at least two labelled frames, since one is held out.")
    count = _last_clips(sizes, share) or (math.ceil(share * len(clips)) if sizes.max() == 1 else 0)
    if count:
        fit, held = ({clip: labelled[clip] for clip in part} for part in (clips[:-count], clips[-count:]))
        return fit, held, f"Held out by clip: {', '.join(clip.name for clip in held)}"
    fit, held = {}, {}
    for clip, numbers in labelled.items():
        first_held = max(1, len(numbers) - math.ceil(share * len(numbers)))
        fit[clip] = earlier = numbers[:first_held]
        if later := numbers[first_held:]:
            # In a clip of a few seconds, the gap must not take it all.
            gap = min(_GAP_S * clip.source.fps, share * (later[0] - numbers[0])) if clip.is_timed else 0
            fit[clip], held[clip] = [number for number in earlier if number < later[0] - gap] or earlier[:1], later
    spans = ", ".join(f"{clip.name} from frame {numbers[0]}" for clip, numbers in held.items())
    return fit, held, f"Held out by time: {spans}"


def split_clips(clips: list[LabelledClip], share: float) -> tuple[list[LabelledClip], list[LabelledClip], str]:
    """The same for anomalies. A clip that is cut in time stands in both parts, unlabelled outside its own stretch."""
    fit: list[LabelledClip] = []
    held: list[LabelledClip] = []
    words = []
    for has_anomaly in (True, False):  # by themselves, so that both parts get some of each
        kind = [clip for clip in clips if (clip.labels > NORMAL).any() == has_anomaly]
        lengths_s = np.array([clip.length_s for clip in kind])
        # An episode is not cut in two where a whole other one can be held out.
        if count := math.ceil(share * len(kind)) if has_anomaly and len(kind) > 1 else _last_clips(lengths_s, share):
            fit, held = fit + kind[:-count], held + kind[-count:]
            words += [clip.name for clip in kind[-count:]]
            continue
        for clip in kind:
            start, stop = _held_stretch(clip.labels, share)
            index, gap = np.arange(len(clip.labels)), min(_GAP_S * clip.labels_per_s, 0.25 * (stop - start))
            is_far = (index < start - gap) | (index >= stop + gap)
            is_held = (index >= start) & (index < stop)
            fit.append(
                replace(clip, labels=np.where(is_far | (~is_held & (clip.labels > NORMAL)), clip.labels, UNLABELLED))
            )
            if is_held.any():
                held.append(replace(clip, labels=np.where(is_held, clip.labels, UNLABELLED)))
                words.append(f"{clip.name} from {start / clip.labels_per_s:.1f} to {stop / clip.labels_per_s:.1f} s")
    if not held:
        raise InputError("Nothing can be held out; add footage that is normal.")
    return fit, held, f"Held out: {', '.join(words)}"


def _last_clips(sizes: np.ndarray, share: float) -> int:
    """How many clips at the end come near the share. 0 if the clips are too few or too uneven."""
    if len(sizes) < _MIN_CLIPS:
        return 0
    shares = np.cumsum(sizes[::-1])[:-1] / sizes.sum()
    best = int(np.abs(shares - share).argmin())
    return best + 1 if share / 3 <= shares[best] <= 2 * share else 0


def _held_stretch(labels: np.ndarray, share: float) -> tuple[int, int]:
    """The end of a clip, with its last episodes. A lone episode is needed for fitting, so a normal end is taken."""
    episodes = runs_of(labels > NORMAL)
    length, wanted = len(labels), math.ceil(share * len(labels))
    if len(episodes) >= 2:
        first_held = len(episodes) - math.ceil(share * len(episodes))
        return int(episodes[first_held - 1, 1] + episodes[first_held, 0]) // 2, length
    before, after = (episodes[0, 0], length - episodes[0, 1]) if len(episodes) else (0, length)
    return (0, min(wanted, before // 2)) if before > after else (length - min(wanted, after // 2), length)
