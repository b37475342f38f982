"""Principal subspaces of rows that add up: any mix of known motions lies in theirs, however many movers there are."""

import numpy as np


def whitening(rows: np.ndarray, floor: float) -> np.ndarray:
    """The matrix that evens out the principal variances, down to `floor` of the greatest. A floor of 0 changes nothing.

    Without it, nearly all variance is the sheer amount of motion, and 99% of it leaves out what kind of motion it is.
    """
    if not floor:
        return np.eye(rows.shape[1])
    variances, axes = np.linalg.eigh(np.cov(rows.T))
    return axes / np.sqrt(variances.clip(0) + floor * variances[-1] + 1e-12)


def residual_map(rows: np.ndarray, whitener: np.ndarray, share: float) -> np.ndarray:
    """The matrix that takes a row to its part outside the subspace with this share of the whitened rows' energy."""
    whitened = rows @ whitener
    energies, axes = np.linalg.eigh(whitened.T @ whitened)
    return whitener @ (axes * (np.cumsum(energies) < (1 - share) * energies.sum()))


def distances(rows: np.ndarray, residual_maps: np.ndarray) -> np.ndarray:
    """Equation 5 of Imanishi et al. (2012), for one map or a stack of them."""
    return np.linalg.norm(rows @ residual_maps, axis=-1)
