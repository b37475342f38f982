"""HOTA (Luiten et al. 2021), computed as TrackEval does."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from crowdlab.geometry.boxes import iou
from crowdlab.records import People

_OVERLAPS = np.arange(1, 20) / 20


@dataclass(frozen=True)
class Hota:
    """Fractions, each the mean over 19 overlap thresholds."""

    hota: float
    detection: float
    association: float


def hota(*, truth: Mapping[int, People], tracks: Mapping[int, People]) -> Hota:
    """Both arguments map frame numbers to people with ids."""
    (true_ids, true_lengths), (track_ids, track_lengths) = _identities(truth), _identities(tracks)
    lengths = true_lengths[:, None] + track_lengths
    frames = [
        (
            np.searchsorted(true_ids, truth[number].ids),
            np.searchsorted(track_ids, tracks[number].ids),
            iou(truth[number].boxes, tracks[number].boxes),
        )
        for number in truth.keys() & tracks.keys()
    ]
    together = np.zeros(lengths.shape)
    for rows, columns, overlap in frames:
        rivalry = overlap.sum(axis=0) + overlap.sum(axis=1, keepdims=True) - overlap
        together[np.ix_(rows, columns)] += overlap / rivalry.clip(1e-12)
    alignment = together / (lengths - together)

    matches = np.zeros((*lengths.shape, len(_OVERLAPS)))
    for rows, columns, overlap in frames:
        i, j = linear_sum_assignment(alignment[np.ix_(rows, columns)] * overlap, maximize=True)
        matches[rows[i], columns[j]] += overlap[i, j, None] >= _OVERLAPS - 1e-12
    found = matches.sum(axis=(0, 1))
    detection = found / (true_lengths.sum() + track_lengths.sum() - found).clip(1)
    association = (matches**2 / (lengths[..., None] - matches)).sum(axis=(0, 1)) / found.clip(1)
    return Hota(float(np.sqrt(detection * association).mean()), float(detection.mean()), float(association.mean()))


def _identities(people_by_frame: Mapping[int, People]) -> tuple[np.ndarray, np.ndarray]:
    ids = np.concatenate([np.zeros(0, int), *(people.ids for people in people_by_frame.values())])
    return np.unique(ids, return_counts=True)
