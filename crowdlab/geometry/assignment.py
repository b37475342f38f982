"""One-to-one matching."""

import numpy as np
from scipy.optimize import linear_sum_assignment


def assign(cost: np.ndarray, max_cost: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns of the Hungarian matching in which leaving a pair apart costs `max_cost`."""
    rows, columns = linear_sum_assignment(np.minimum(cost, max_cost))
    close = cost[rows, columns] < max_cost
    return rows[close], columns[close]
