"""The match matrix, the ratio, and episodes in which an example is seen (Hegde, Chundawat and Divya 2016)."""

from typing import Any, Protocol

import numpy as np

from crowdlab.events.episodes import Episodes
from crowdlab.records import Event, Findings, Mark, Moment, Table

_QUADRANTS = ("top_left", "top_right", "bottom_left", "bottom_right")
_KIND = "unusual_object"


class Matcher(Protocol):
    names: list[str]
    threshold: float

    def compare(self, image: np.ndarray) -> Any:
        """A `Likeness`."""


class ExampleMatches:
    """A frame that the observer dropped keeps the answer of the one before, and does not count toward the ratio."""

    def __init__(self, matcher: Matcher, bridge_s: float) -> None:
        if not 0 < matcher.threshold < 1:
            raise ValueError("matcher.threshold is a cosine, and must be between 0 and 1.")
        self._matcher, self._episodes = matcher, Episodes(bridge_s)
        self._matrix = np.zeros((len(matcher.names), len(_QUADRANTS)), int)
        self._considered = self._matched = 0
        self._similarity, self._best = 0.0, (0, 0)
        self._place_px = np.zeros(2)

    def watch(self, moment: Moment) -> Findings:
        time_s, image = moment.frame.time_s, np.asarray(moment.frame.image)
        if moment.view:
            self._compare(image)
        self._episodes.close_before(time_s)
        marks: tuple[Mark, ...] = ()
        # Of a cosine: one half at the threshold.
        score = float(np.interp(self._similarity, (0, self._matcher.threshold, 1), (0, 0.5, 1)))
        if self._similarity >= self._matcher.threshold:
            name, quadrant = self._matcher.names[self._best[0]], self._best[1]
            reason = f"the {_QUADRANTS[quadrant].replace('_', ' ')} quadrant matches the example {name}"
            x, y = self._place_px.tolist()
            self._episodes.note(_KIND, Event(_KIND, time_s, time_s, None, x, y, score, reason))
            box = (np.tile(divmod(quadrant, 2)[::-1], 2) + (0, 0, 1, 1)) * np.tile(image.shape[1::-1], 2) / 2
            marks = Mark.box(box, name), Mark(self._place_px[None], is_alert=True)
        readings = {"considered": float(bool(moment.view)), "match_ratio": self._matched / max(self._considered, 1)}
        return Findings(self._episodes.events, readings, marks, score)

    def summary(self) -> dict[str, Table]:
        """How often each example matched each quadrant, and the share of frames with any match."""
        rows = zip(self._matcher.names, self._matrix.tolist(), strict=True)
        ratio = round(self._matched / max(self._considered, 1), 4)
        return {
            "match_matrix": [{"example": name} | dict(zip(_QUADRANTS, counts, strict=True)) for name, counts in rows],
            "matches": [{"frames_considered": self._considered, "frames_matched": self._matched, "ratio": ratio}],
        }

    def recall(self, tables: dict[str, Table]) -> None:
        self._matrix = np.array([[row[quadrant] for quadrant in _QUADRANTS] for row in tables["match_matrix"]])
        self._considered, self._matched = (tables["matches"][0][f"frames_{key}"] for key in ("considered", "matched"))

    def _compare(self, image: np.ndarray) -> None:
        likeness = self._matcher.compare(image)
        is_match = likeness.similarities >= self._matcher.threshold
        self._matrix += is_match
        self._considered, self._matched = self._considered + 1, self._matched + bool(is_match.any())
        self._best = divmod(int(likeness.similarities.argmax()), len(_QUADRANTS))
        self._similarity, self._place_px = float(likeness.similarities[self._best]), likeness.places_px[self._best]
