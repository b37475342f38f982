"""Column selectors, as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn import config_context
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from crowdlab.geometry.sketch import BLUE, GREEN, YELLOW, Sketch
from crowdlab.selection.search import GeneticSearch

_FOLDS = 3
_FITNESSES = ("balanced_accuracy", "squared_error")


def narrowed(estimator: Any, chosen: np.ndarray) -> Any:
    """An unfitted copy for a subset of the columns. If the estimator has their names, it is told the subset's."""
    copy = clone(estimator)
    if getattr(copy, "columns", None) is not None:
        copy.columns = [name for name, kept in zip(copy.columns, chosen, strict=True) if kept]
    return copy


def chances_of(fitted: Any, values: np.ndarray) -> np.ndarray:
    """A column for each of its `classes_`. Without probabilities, its margins serve, or else its answers."""
    if hasattr(fitted, "predict_proba"):
        return fitted.predict_proba(values)
    if not hasattr(fitted, "decision_function"):
        return (fitted.predict(values)[:, None] == fitted.classes_).astype(float)
    margins = fitted.decision_function(values)
    return softmax(np.column_stack([np.zeros(len(margins)), margins]) if margins.ndim == 1 else margins, axis=1)


class _Selector(SelectorMixin, BaseEstimator):
    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_


class GeneticSelector(MetaEstimatorMixin, _Selector):
    """The adaptive genetic algorithm, with one gene per column.

    A subset's fitness is `estimator`'s score on three folds of the rows given to `fit`, less `price_per_column`.
    With `groups`, folds hold out whole groups. The rates are the pairs (w1, w3) and (w2, w4) of equations 15 and 16.
    """

    def __init__(
        self,
        estimator: Any,
        fitness: str = "balanced_accuracy",
        price_per_column: float = 2e-4,
        population: int = 20,
        generations: int = 12,
        crossover_rates: tuple[float, float] = (1.0, 1.0),
        mutation_rates: tuple[float, float] = (0.12, 0.12),
        seed: int = 0,
        start_share: float = 0.5,
    ) -> None:
        self.estimator = estimator
        self.fitness = fitness
        self.price_per_column = price_per_column
        self.population = population
        self.generations = generations
        self.crossover_rates = crossover_rates
        self.mutation_rates = mutation_rates
        self.seed = seed
        self.start_share = start_share

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None, sample_weight: np.ndarray | None = None
    ) -> Self:
        if self.fitness not in _FITNESSES:
            raise ValueError(f"fitness must be {' or '.join(_FITNESSES)}, not '{self.fitness}'.")
        X, y = validate_data(self, X, y, ensure_min_samples=_FOLDS)
        classes, truth = np.unique(y, return_inverse=True)
        weight = compute_sample_weight("balanced", y) if sample_weight is None else np.asarray(sample_weight)
        if weight.shape != y.shape:
            raise ValueError(f"Expected sample_weight of shape {y.shape}, not {weight.shape}.")
        folds = _folds(truth, groups)

        def fitness_of(chosen: np.ndarray) -> float:
            chances, model = np.zeros((len(y), len(classes))), narrowed(self.estimator, chosen)
            subset = X[:, chosen]
            for train, test in folds:
                weighted = {} if sample_weight is None else {"sample_weight": weight[train]}
                model.fit(subset[train], truth[train], **weighted)
                chances[np.ix_(test, model.classes_)] = chances_of(model, subset[test])
            if self.fitness == "squared_error":
                merits = -((chances - np.eye(len(classes))[truth]) ** 2).sum(axis=1) / 2
            else:
                merits = chances.argmax(axis=1) == truth
            return float(np.average(merits, weights=weight)) - self.price_per_column * chosen.sum()

        rates = self.crossover_rates, self.mutation_rates
        search = GeneticSearch(self.population, self.generations, *rates, self.seed, self.start_share)
        with config_context(assume_finite=True):
            self.support_, self.history_ = search.run(X.shape[1], fitness_of)
        return self

    def draw(self) -> np.ndarray:
        """The best (yellow) and mean (blue) fitness by generation, above the winning chromosome."""
        check_is_fitted(self)
        sketch, low, high = Sketch.chart(), self.history_.min(), self.history_.max()
        across = np.linspace(5, 95, len(self.history_))
        for fitness, colour in zip(self.history_.T, (YELLOW, BLUE), strict=True):
            sketch.line(np.column_stack([across, 75 - 65 * (fitness - low) / (high - low + 1e-12)]), colour, width_px=2)
        sketch.text(f"fitness from {low:.3f} to {high:.3f}, over {self.generations} generations", (5, 6))
        genes = np.column_stack([np.linspace(5, 95, len(self.support_)), np.full(len(self.support_), 88)])
        sketch.dots(genes, BLUE, 2)
        sketch.dots(genes[self.support_], GREEN, 8)
        return sketch.image

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class RandomSubset(_Selector):
    """What the genetic algorithm must beat: `share` of the columns, drawn by chance."""

    def __init__(self, share: float = 0.5, seed: int = 0) -> None:
        self.share = share
        self.seed = seed

    def fit(self, X: np.ndarray, y: np.ndarray | None = None, groups: np.ndarray | None = None) -> Self:
        columns = validate_data(self, X).shape[1]
        self.support_ = np.random.default_rng(self.seed).permutation(columns) < max(1, round(self.share * columns))
        return self


def _folds(truth: np.ndarray, groups: np.ndarray | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """Whole groups, where that leaves every fold two classes to learn from; else runs of consecutive rows."""
    if groups is not None and len(np.unique(groups)) >= _FOLDS:
        folds = list(GroupKFold(_FOLDS).split(truth, groups=groups))
        if all(np.ptp(truth[train]) for train, _ in folds):
            return folds
    return list(StratifiedKFold(_FOLDS).split(truth, truth))
