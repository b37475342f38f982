"""The adaptive genetic algorithm (equations 15 and 16), choosing a subset of columns."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np
from deap import base, tools


class _Fitness(base.Fitness):
    weights = (1.0,)


class _Chromosome(list[bool]):
    """One gene per column."""

    def __init__(self, genes: list[bool]) -> None:
        super().__init__(genes)
        self.fitness = _Fitness()


def adaptive_rate(*, fitness: float, mean: float, best: float, above_mean: float, otherwise: float) -> float:
    """Srinivas and Patnaik's rate: `above_mean * (best - fitness) / (best - mean)` for the fitter, else `otherwise`."""
    return above_mean * (best - fitness) / (best - mean) if fitness > mean else otherwise


@dataclass(frozen=True)
class GeneticSearch:
    population: int
    generations: int
    crossover_rates: tuple[float, float]
    """The limit for those fitter than the mean, and the rate for the others."""
    mutation_rates: tuple[float, float]
    """The same, for the chance that each gene flips."""
    seed: int
    start_share: float = 0.5
    """The chance that a gene of the first generation is on."""

    def run(self, columns: int, fitness_of: Callable[[np.ndarray], float]) -> tuple[np.ndarray, np.ndarray]:
        """The fittest non-empty subset found, as a mask, and each generation's best and mean fitness.

        `fitness_of` is asked once about each mask.
        """
        remembered = cache(lambda genes: fitness_of(np.array(genes)))

        def evaluated(genes: list[bool]) -> _Chromosome:
            chromosome = _Chromosome(genes)
            if not any(chromosome):
                chromosome[random.randrange(columns)] = True
            chromosome.fitness.values = (remembered(tuple(chromosome)),)
            return chromosome

        with _seeded(self.seed):
            drawn = ([random.random() < self.start_share for _ in range(columns)] for _ in range(self.population))
            living = list(map(evaluated, drawn))
            history = [_best_and_mean(living)]
            for _ in range(self.generations):
                living = tools.selBest(living, 1) + [evaluated(child) for child in self._children(living)][1:]
                history.append(_best_and_mean(living))
        return np.array(tools.selBest(living, 1)[0]), np.array(history)

    def _children(self, living: list[_Chromosome]) -> Iterator[list[bool]]:
        best, mean = _best_and_mean(living)

        def rate(parent: _Chromosome, limits: tuple[float, float]) -> float:
            fitness = parent.fitness.values[0]
            return adaptive_rate(fitness=fitness, mean=mean, best=best, above_mean=limits[0], otherwise=limits[1])

        for _ in range((self.population + 1) // 2):
            parents = tools.selTournament(living, 2, tournsize=2)
            children = [list(parent) for parent in parents]
            if random.random() < rate(tools.selBest(parents, 1)[0], self.crossover_rates):
                tools.cxUniform(*children, indpb=0.5)
            for parent, child in zip(parents, children, strict=True):
                yield tools.mutFlipBit(child, rate(parent, self.mutation_rates))[0]


def _best_and_mean(living: list[_Chromosome]) -> tuple[float, float]:
    scores = [chromosome.fitness.values[0] for chromosome in living]
    return max(scores), fmean(scores) if min(scores) < max(scores) else max(scores)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """DEAP draws from the global generator, which belongs to the caller."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
