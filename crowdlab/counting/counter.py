"""The count: tracked people, plus those whom only the density map sees."""

from dataclasses import dataclass

import numpy as np

from crowdlab.records import People, Sighting


@dataclass
class FusedCounter:
    def count(self, time_s: float, sighting: Sighting, people: People) -> float:
        if sighting.density is None:
            return float(len(people))
        return float(max(len(people), np.sum(sighting.density)))
