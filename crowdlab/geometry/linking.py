"""Which box is which, from one frame to the next."""

import numpy as np
from scipy.spatial.distance import cdist

from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import iou
from crowdlab.records import UNTRACKED, People


def associate(
    earlier: People, later: People, *, distance_weight: float = 0.5, max_distance: float = 0.6
) -> tuple[np.ndarray, np.ndarray]:
    """Hungarian pairs at the cost `distance_weight * distance / max_distance + (1 - distance_weight) * (1 - IoU)`.

    Distances are between centres, in the height of the taller box. None beyond `max_distance` is paired.
    """
    heights_px = np.maximum.outer(earlier.heights_px, later.heights_px)
    distance = cdist(earlier.centres_px, later.centres_px) / heights_px / max_distance
    cost = distance_weight * distance + (1 - distance_weight) * (1 - iou(earlier.boxes, later.boxes))
    return assign(np.where(distance < 1, cost, np.inf), max_cost=1 + 1e-9)


class Labeller:
    """Gives each box the label of its match in the previous frame, or a new one. It remembers nothing older."""

    def __init__(self) -> None:
        self._previous = People.nobody()
        self._next_label = 1

    def label(self, people: People) -> People:
        rows, columns = associate(self._previous, people)
        ids = np.full(len(people), UNTRACKED)
        ids[columns] = self._previous.ids[rows]
        new = np.flatnonzero(ids == UNTRACKED)
        ids[new] = self._next_label + np.arange(len(new))
        self._next_label += len(new)
        self._previous = People(people.boxes, people.scores, ids)
        return self._previous
