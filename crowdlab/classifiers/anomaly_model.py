"""Fitted rules with the names of their inputs: what a run needs to score a row and explain it."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from crowdlab.classifiers.fuzzy_rules import FuzzyRules
from crowdlab.errors import InputError
from crowdlab.records import Features, Verdict
from crowdlab.storage.model_files import read_model, write_model


@dataclass(frozen=True)
class AnomalyModel:
    meanings: dict[str, str]
    """The selected columns, in the rules' order, each with its words."""
    rules: FuzzyRules

    def judge(self, features: Features) -> Verdict:
        if missing := self.meanings.keys() - features.keys():
            raise InputError(f"The anomaly model reads {', '.join(sorted(missing))}, which no descriptor gives.")
        row = np.array([[features[name] for name in self.meanings]])
        if (score := float(self.rules.score(row)[0])) == 0:
            return Verdict()
        strongest = (self.rules.strengths(row)[0] * self.rules.is_abnormal).argmax()
        return Verdict(score, self.rules.in_words(int(strongest), list(self.meanings.values())))

    def save(self, path: Path) -> None:
        write_model(path, "anomaly", {"columns": list(self.meanings.items())}, asdict(self.rules))

    @classmethod
    def load(cls, path: str | Path) -> "AnomalyModel":
        settings, arrays = read_model(Path(path), "anomaly")
        return cls(dict(settings["columns"]), FuzzyRules(**arrays))
