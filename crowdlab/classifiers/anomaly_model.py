"""Fitted rules with the names of their inputs: what a run needs to score a row and explain it."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from crowdlab.classifiers.five_layers import FiveLayers
from crowdlab.classifiers.fuzzy_rules import FuzzyRules
from crowdlab.classifiers.normal_rows import NormalRows
from crowdlab.classifiers.voting_rules import VotingRules
from crowdlab.errors import InputError
from crowdlab.records import Features, Verdict
from crowdlab.storage.model_files import Tuning, read_model, write_model

_KINDS: dict[str, type] = {"mixing": FiveLayers, "boundary": NormalRows, "votes": VotingRules, "terms": FuzzyRules}
"""By an array that each one alone stores."""


@dataclass
class AnomalyModel:
    meanings: dict[str, str]
    """The selected columns, in the rules' order, each with its words."""
    rules: FuzzyRules | FiveLayers | NormalRows | VotingRules

    def __post_init__(self) -> None:
        self._row = np.zeros(len(self.meanings))

    def scores(self, values: np.ndarray, columns: list[str]) -> np.ndarray:
        """Of many rows, whose columns have these names."""
        self.judge(dict.fromkeys(columns, 0.0))
        return self.rules.score(values[:, [columns.index(name) for name in self.meanings]])

    def judge(self, features: Features) -> Verdict:
        if missing := self.meanings.keys() - features.keys():
            raise InputError(
                f"The anomaly model reads {min(missing)}, which no descriptor gives; use the descriptors= that it was "
                "trained with."
            )
        self._row = np.array([features[name] for name in self.meanings])
        if (score := float(self.rules.score(self._row[None])[0])) == 0:
            return Verdict()
        return Verdict(score, self.rules.reason(self._row, list(self.meanings.values())))

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        return {"classifier": self.rules.draw(self._row)} if isinstance(self.rules, FiveLayers) else {}

    def save(self, path: Path, tuning: Tuning | None = None) -> None:
        arrays = {name: array for name, array in asdict(self.rules).items() if array is not None}
        write_model(path, "anomaly", {"columns": list(self.meanings.items())}, arrays, tuning)

    @classmethod
    def load(cls, path: str | Path) -> "AnomalyModel":
        settings, arrays = read_model(Path(path), "anomaly")
        kind = next(kind for array, kind in _KINDS.items() if array in arrays)
        return cls(dict(settings["columns"]), kind(**arrays))
