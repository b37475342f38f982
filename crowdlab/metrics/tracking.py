"""HOTA (Luiten et al. 2021), IDF1 and MOTA as TrackEval computes them, and the main paper's tracking accuracy."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from crowdlab.geometry.boxes import iou
from crowdlab.records import People

Tracks = Mapping[int, People]
"""By frame number."""
Similarity = Callable[[People, People], np.ndarray]
"""From 0 to 1, with a row for each true person."""
_Frames = list[tuple[np.ndarray, np.ndarray, np.ndarray]]

_EPSILON = np.finfo(float).eps
_HOTA_THRESHOLDS = np.arange(0.05, 0.99, 0.05) - _EPSILON
_MATCH = 0.5 - _EPSILON


def box_overlap(truth: People, found: People) -> np.ndarray:
    return iou(truth.boxes, found.boxes)


def point_nearness(*, truth_px: np.ndarray, heights_px: np.ndarray, found_px: np.ndarray) -> np.ndarray:
    """`1 - distance / height`, so that a match lies within half the true person's height."""
    return (1 - cdist(truth_px, found_px) / heights_px[:, None]).clip(0)


def detection_scores(clips: Iterable[tuple[Tracks, Tracks]], similarity: Similarity = box_overlap) -> dict[str, float]:
    """Pooled over pairs of truth and tracks, matching one to one in each frame and ignoring identity.

    `tracking_accuracy` is the paper's `TP / (TP + FN + FP)`.
    """
    hits = true = found = 0
    for truth, tracks in clips:
        true, found = true + sum(map(len, truth.values())), found + sum(map(len, tracks.values()))
        for number in truth.keys() & tracks.keys():
            matches = similarity(truth[number], tracks[number]) >= _MATCH
            hits += int(matches[linear_sum_assignment(matches, maximize=True)].sum())
    return {
        "tracking_accuracy": hits / max(1, true + found - hits),
        "tracking_recall": hits / max(1, true),
        "tracking_f1": 2 * hits / max(1, true + found),
        "true_positives": hits,
        "false_negatives": true - hits,
        "false_positives": found - hits,
    }


def identity_scores(clips: Iterable[tuple[Tracks, Tracks]], similarity: Similarity = box_overlap) -> dict[str, float]:
    """Pooled over pairs of truth and tracks. Ids mean nothing beyond their own clip."""
    tallies = [astuple(_tally(truth, tracks, similarity)) for truth, tracks in clips]
    total = _Tally(*(np.sum(counts, axis=0) for counts in zip(*tallies, strict=True)))
    detection = total.hota_hits / np.maximum(1, total.true + total.found - total.hota_hits)
    association = total.hota_association / np.maximum(1, total.hota_hits)
    return {
        "hota": float(np.sqrt(detection * association).mean()),
        "idf1": float(2 * total.identity_hits / max(1, total.true + total.found)),
        "mota": float((2 * total.clear_hits - total.found - total.switches) / max(1, total.true)),
        "id_switches": int(total.switches),
    }


@dataclass
class _Tally:
    """Counts, which add up over clips as ratios would not."""

    true: int
    found: int
    hota_hits: np.ndarray
    hota_association: np.ndarray
    clear_hits: int
    switches: int
    identity_hits: int


def _tally(truth: Tracks, tracks: Tracks, similarity: Similarity) -> _Tally:
    (true_ids, true_lengths), (track_ids, track_lengths) = _identities(truth), _identities(tracks)
    frames = [
        (
            np.searchsorted(true_ids, truth[n].ids),
            np.searchsorted(track_ids, tracks[n].ids),
            similarity(truth[n], tracks[n]),
        )
        for n in sorted(truth.keys() & tracks.keys())
        if len(truth[n]) and len(tracks[n])
    ]
    lengths = true_lengths[:, None] + track_lengths
    together = np.zeros(lengths.shape, int)
    for rows, columns, alike in frames:
        together[np.ix_(rows, columns)] += alike >= 0.5
    identity_hits = together[linear_sum_assignment(together, maximize=True)].sum()
    return _Tally(
        true_lengths.sum(), track_lengths.sum(), *_hota(frames, lengths), *_clear(frames, len(true_ids)), identity_hits
    )


def _hota(frames: _Frames, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each threshold, the matches and the sum of their association scores."""
    together = np.zeros(lengths.shape)
    for rows, columns, alike in frames:
        rivalry = alike.sum(axis=0) + alike.sum(axis=1, keepdims=True) - alike
        together[np.ix_(rows, columns)] += alike / rivalry.clip(_EPSILON)
    alignment = together / (lengths - together)

    matches = np.zeros((*lengths.shape, len(_HOTA_THRESHOLDS)))
    for rows, columns, alike in frames:
        i, j = linear_sum_assignment(alignment[np.ix_(rows, columns)] * alike, maximize=True)
        matches[rows[i], columns[j]] += alike[i, j, None] >= _HOTA_THRESHOLDS
    return matches.sum(axis=(0, 1)), (matches**2 / (lengths[..., None] - matches)).sum(axis=(0, 1))


def _clear(frames: _Frames, true_people: int) -> tuple[int, int]:
    """MOTA's matches and identity switches. A pair from the frame before is kept if it still matches."""
    hits = switches = 0
    latest, just_before = np.full((2, true_people), -1)
    for rows, columns, alike in frames:
        merit = (1000 * (just_before[rows, None] == columns) + alike) * (alike >= _MATCH)
        i, j = linear_sum_assignment(merit, maximize=True)
        people, tracks = rows[i[merit[i, j] > 0]], columns[j[merit[i, j] > 0]]
        hits += len(people)
        switches += int(((latest[people] >= 0) & (latest[people] != tracks)).sum())
        just_before[:] = -1
        latest[people] = just_before[people] = tracks
    return hits, switches


def _identities(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    return np.unique(
        np.concatenate([np.zeros(0, int), *(people.ids for people in tracks.values())]), return_counts=True
    )
