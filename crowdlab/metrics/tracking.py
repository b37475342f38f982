"""HOTA (Luiten et al. 2021), IDF1 and MOTA as TrackEval computes them, and the main paper's tracking accuracy."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from crowdlab.geometry.boxes import iou
from crowdlab.records import People

Tracks = Mapping[int, People]
"""By frame number."""
Similarity = Callable[[People, People], np.ndarray]
"""From 0 to 1, with a row for each true person."""
Tallies = dict[str, np.ndarray]
"""Counts with a row for each frame or clip. They add up over any choice of rows, as ratios would not."""
_Frames = list[tuple[int, np.ndarray, np.ndarray, np.ndarray]]
"""The row of the tallies, the indices of the true people and of the tracks, and their similarity."""

_EPSILON = np.finfo(float).eps
_HOTA_THRESHOLDS = np.arange(0.05, 0.99, 0.05) - _EPSILON
_MATCH = 0.5 - _EPSILON


def box_overlap(truth: People, found: People) -> np.ndarray:
    return iou(truth.boxes, found.boxes)


def point_nearness(*, truth_px: np.ndarray, heights_px: np.ndarray, found_px: np.ndarray) -> np.ndarray:
    """`1 - distance / height`, so that a match lies within half the true person's height."""
    return (1 - cdist(truth_px, found_px) / heights_px[:, None]).clip(0)


def identity_scores(clips: Iterable[tuple[Tracks, Tracks]], similarity: Similarity = box_overlap) -> dict[str, float]:
    """Pooled over pairs of truth and tracks. Ids mean nothing beyond their own clip."""
    return scores_of(_stacked(_identity_tallies(*pair, similarity, [0]) for pair in clips))


def scores_of(tallies: Tallies) -> dict[str, float]:
    """Those that the tallies allow. `tracking_accuracy` is the paper's `TP / (TP + FN + FP)`."""
    total, scores = {name: counts.sum(axis=0) for name, counts in tallies.items()}, dict[str, float]()
    true, found = int(total["true"]), int(total["found"])
    if "hota_hits" in total:
        detection = total["hota_hits"] / np.maximum(1, true + found - total["hota_hits"])
        association = total["hota_association"] / np.maximum(1, total["hota_hits"])
        scores |= {
            "hota": float(np.sqrt(detection * association).mean()),
            "idf1": float(2 * total["identity_hits"] / max(1, true + found)),
            "mota": float((2 * total["clear_hits"] - found - total["switches"]) / max(1, true)),
            "id_switches": int(total["switches"]),
        }
    if "hits" in total:
        hits = int(total["hits"])
        scores |= {
            "tracking_accuracy": hits / max(1, true + found - hits),
            "tracking_recall": hits / max(1, true),
            "tracking_f1": 2 * hits / max(1, true + found),
            "true_positives": hits,
            "false_negatives": true - hits,
            "false_positives": found - hits,
        }
    return scores


def frame_tallies(
    clips: Iterable[tuple[Tracks, Tracks]],
    numbers: Iterable[Iterable[int]],
    similarity: Similarity = box_overlap,
    *,
    identities: bool = True,
) -> Tallies:
    """Of pairs of truth and tracks, with a row for each of a clip's frame `numbers`, or else one for the clip."""
    return _stacked(
        _detection_tallies(*pair, similarity, own) | (_identity_tallies(*pair, similarity, own) if identities else {})
        for pair, own in zip(clips, (list(own) or [0] for own in numbers), strict=True)
    )


def _stacked(clips: Iterable[Tallies]) -> Tallies:
    """The rows of one clip after another."""
    each = list(clips)
    return {name: np.concatenate([tallies[name] for tallies in each]) for name in each[0]}


def _detection_tallies(truth: Tracks, tracks: Tracks, similarity: Similarity, numbers: Sequence[int]) -> Tallies:
    """A row for each of the frame `numbers`, which rise. Any other frame counts in the next row, or in the last."""
    hits = np.zeros(len(numbers), int)
    for number in truth.keys() & tracks.keys():
        matches = similarity(truth[number], tracks[number]) >= _MATCH
        hits[_row_of(number, numbers)] += matches[linear_sum_assignment(matches, maximize=True)].sum()
    return _totals(truth, tracks, numbers) | {"hits": hits}


def _identity_tallies(truth: Tracks, tracks: Tracks, similarity: Similarity, numbers: Sequence[int]) -> Tallies:
    """In rows as `_detection_tallies` has them. Identities are matched over the whole clip."""
    (true_ids, true_lengths), (track_ids, track_lengths) = _identities(truth), _identities(tracks)
    frames = [
        (
            _row_of(n, numbers),
            np.searchsorted(true_ids, truth[n].ids),
            np.searchsorted(track_ids, tracks[n].ids),
            similarity(truth[n], tracks[n]),
        )
        for n in sorted(truth.keys() & tracks.keys())
        if len(truth[n]) and len(tracks[n])
    ]
    lengths, tallies = true_lengths[:, None] + track_lengths, _totals(truth, tracks, numbers)
    for tally in _hota, _identity, _clear:
        tallies |= tally(frames, lengths, len(numbers))
    return tallies


def _row_of(number: int, numbers: Sequence[int]) -> int:
    return min(bisect_left(numbers, number), len(numbers) - 1)


def _totals(truth: Tracks, tracks: Tracks, numbers: Sequence[int]) -> Tallies:
    true, found = np.zeros((2, len(numbers)), int)
    for counts, frames in (true, truth), (found, tracks):
        for number, people in frames.items():
            counts[_row_of(number, numbers)] += len(people)
    return {"true": true, "found": found}


def _hota(frames: _Frames, lengths: np.ndarray, size: int) -> Tallies:
    """At each threshold, the matches and the sum of their association scores."""
    together = np.zeros(lengths.shape)
    for _, rows, columns, alike in frames:
        rivalry = alike.sum(axis=0) + alike.sum(axis=1, keepdims=True) - alike
        together[np.ix_(rows, columns)] += alike / rivalry.clip(_EPSILON)
    alignment = together / (lengths - together)

    matches, matched = np.zeros((*lengths.shape, len(_HOTA_THRESHOLDS))), []
    for row, rows, columns, alike in frames:
        i, j = linear_sum_assignment(alignment[np.ix_(rows, columns)] * alike, maximize=True)
        matches[rows[i], columns[j]] += (is_hit := alike[i, j, None] >= _HOTA_THRESHOLDS)
        matched.append((row, (rows[i], columns[j]), is_hit))
    (hits, association), merits = np.zeros((2, size, len(_HOTA_THRESHOLDS))), matches / (lengths[..., None] - matches)
    for row, pairs, is_hit in matched:
        hits[row] += is_hit.sum(axis=0)
        association[row] += (merits[pairs] * is_hit).sum(axis=0)
    return {"hota_hits": hits, "hota_association": association}


def _identity(frames: _Frames, lengths: np.ndarray, size: int) -> Tallies:
    """IDF1's matches: each person has one track for the whole clip."""
    together, is_pair, hits = np.zeros(lengths.shape, int), np.zeros(lengths.shape, bool), np.zeros(size, int)
    for _, rows, columns, alike in frames:
        together[np.ix_(rows, columns)] += alike >= 0.5
    is_pair[linear_sum_assignment(together, maximize=True)] = True
    for row, rows, columns, alike in frames:
        hits[row] += (is_pair[np.ix_(rows, columns)] & (alike >= 0.5)).sum()
    return {"identity_hits": hits}


def _clear(frames: _Frames, lengths: np.ndarray, size: int) -> Tallies:
    """MOTA's matches and identity switches. A pair from the frame before is kept if it still matches."""
    hits, switches = np.zeros((2, size), int)
    latest, just_before = np.full((2, len(lengths)), -1)
    for row, rows, columns, alike in frames:
        merit = (1000 * (just_before[rows, None] == columns) + alike) * (alike >= _MATCH)
        i, j = linear_sum_assignment(merit, maximize=True)
        people, tracks = rows[i[merit[i, j] > 0]], columns[j[merit[i, j] > 0]]
        hits[row] += len(people)
        switches[row] += ((latest[people] >= 0) & (latest[people] != tracks)).sum()
        just_before[:] = -1
        latest[people] = just_before[people] = tracks
    return {"clear_hits": hits, "switches": switches}


def _identities(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(
        np.concatenate([np.zeros(0, int), *(people.ids for people in tracks.values())]), return_counts=True
    )
