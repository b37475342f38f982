"""Vectors along an array's last axis."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Of length 1. A zero vector stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
