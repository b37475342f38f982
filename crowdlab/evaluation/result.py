"""What scoring a method on a benchmark gives."""

from dataclasses import dataclass, field, replace

Scores = dict[str, float]


@dataclass
class Evaluation:
    protocol: str
    description: str
    """The protocol, in words."""
    scores: Scores
    baselines: dict[str, Scores]
    predictions: list[tuple[str, int, float, float]]
    """Clip, frame, truth and prediction."""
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


def joined(evaluations: list[Evaluation]) -> Evaluation:
    """One of people and one of anomalies, or either alone. The predictions are the first's."""
    first, last = evaluations[0], evaluations[-1]
    return replace(
        last,
        description=" ".join(evaluation.description for evaluation in evaluations),
        scores=first.scores | last.scores,
        baselines=first.baselines | last.baselines,
        predictions=first.predictions or last.predictions,
        problems=list(dict.fromkeys(first.problems + last.problems)),
    )
