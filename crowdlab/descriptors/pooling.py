"""From one value per person to one for the crowd."""

import numpy as np

_BYSTANDERS = 2
"""Imagined people at rest, who keep one or two runners from passing for a crowd."""


def crowd_mean(values: np.ndarray) -> float:
    return float(values.sum() / (len(values) + _BYSTANDERS))


def crowd_top(values: np.ndarray) -> float:
    """The level that a third of the people, and at least three, reach."""
    rank = max(_BYSTANDERS, len(values) // 3)
    return float(np.sort(values)[-rank - 1]) if len(values) > rank else 0.0
