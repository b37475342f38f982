"""What scoring a method on a benchmark gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from crowdlab.conversions import data_frame
from crowdlab.errors import one_of

PREDICTION_COLUMNS = ("clip", "frame", "truth", "prediction")

Scores = dict[str, float]
Scorer = TypeVar("Scorer", bound=Callable)


@dataclass
class Evaluation:
    protocol: str
    description: str
    """The protocol, in words."""
    scores: Scores
    baselines: dict[str, Scores]
    predictions: list[tuple[str, int, float, float]] = field(repr=False)
    parts: dict[str, Scores] = field(default_factory=dict)
    """Scores of scenes, sequences, rival labels and the like."""
    classes: dict[str, Scores] = field(default_factory=dict)
    confusion: list[list[int]] = field(default_factory=list)
    """A row for each true class, in the order of `classes`."""
    kept_columns: Scores = field(default_factory=dict)
    """The share of folds in which selection kept each column."""
    problems: list[str] = field(default_factory=list)
    """Damage in the data, which makes the figures partial."""
    notes: list[str] = field(default_factory=list)
    """What was read of a user's own data, and what was left out."""
    model_labelled: bool = False
    tuning: Scores = field(default_factory=dict)
    """The alarm's thresholds, where the evaluation set them."""
    tallies: dict[str, np.ndarray] = field(default_factory=dict, compare=False, repr=False)
    """For each row of `predictions`, the counts behind the scores that those rows alone do not give."""
    features: dict[str, np.ndarray] = field(default_factory=dict, compare=False, repr=False)
    """Where a model is fitted to descriptors: the columns of the table that it learns from and is scored on."""

    def to_pandas(self, table: str = "scores") -> Any:
        """A DataFrame of its `scores` beside those of the baselines, or of its `predictions` or `features`."""
        one_of("table", table, ("scores", "predictions", "features"))
        if table == "scores":
            return data_frame({"measured": self.scores} | self.baselines).T
        return (
            data_frame(self.predictions, columns=PREDICTION_COLUMNS)
            if table == "predictions"
            else data_frame(self.features)
        )


def unseeded(score: Scorer) -> Scorer:
    """Marks a way of scoring that involves no chance, so that one evaluation serves every seed."""
    score.is_unseeded = True  # type: ignore[attr-defined]
    return score


def joined(evaluations: list[Evaluation]) -> Evaluation:
    """One of people and one of anomalies, or either alone. The predictions are the first's."""
    first, last = evaluations[0], evaluations[-1]
    return replace(
        last,
        description=" ".join(evaluation.description for evaluation in evaluations),
        scores=first.scores | last.scores,
        baselines=first.baselines | last.baselines,
        predictions=first.predictions or last.predictions,
        tallies=first.tallies,
        problems=list(dict.fromkeys(first.problems + last.problems)),
    )
