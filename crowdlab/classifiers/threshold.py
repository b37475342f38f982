"""A judge with nothing to fit."""

from dataclasses import dataclass

from crowdlab.errors import InputError
from crowdlab.records import Features, Verdict


@dataclass(frozen=True)
class Threshold:
    """Scores one half where a column is at `level`."""

    column: str
    level: float

    def judge(self, features: Features) -> Verdict:
        if (value := features.get(self.column)) is None:
            raise InputError(f"The threshold is for {self.column}, which no descriptor gives.")
        return Verdict(value / max(value + self.level, 1e-12), f"{self.column} is {value:.3g}, against {self.level:g}")
