"""One-to-one matching."""

import numpy as np
from scipy.optimize import linear_sum_assignment


def assign(cost: np.ndarray, max_cost: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns of the Hungarian matching in which leaving a pair apart costs `max_cost`."""
    rows, columns = linear_sum_assignment(np.minimum(cost, max_cost))
    close = cost[rows, columns] < max_cost
    return rows[close], columns[close]


def assign_pairs(
    rows: np.ndarray, columns: np.ndarray, costs: np.ndarray, max_cost: float
) -> tuple[np.ndarray, np.ndarray]:
    """The same among the pairs listed. Most have no rival, and only the rest need solving."""
    close = costs < max_cost
    rows, columns, costs = rows[close], columns[close], costs[close]
    is_alone = (np.bincount(rows)[rows] == 1) & (np.bincount(columns)[columns] == 1)
    if is_alone.all():
        return rows, columns
    (rival_rows, down), (rival_columns, across) = (
        np.unique(s[~is_alone], return_inverse=True) for s in (rows, columns)
    )
    cost = np.full((len(rival_rows), len(rival_columns)), max_cost, float)
    cost[down, across] = costs[~is_alone]
    down, across = assign(cost, max_cost)
    return np.concatenate([rows[is_alone], rival_rows[down]]), np.concatenate(
        [columns[is_alone], rival_columns[across]]
    )
