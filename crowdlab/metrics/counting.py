"""Count errors."""

import numpy as np


def count_errors(*, truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """In people. What counting papers print as "MSE" is usually `rmse`."""
    errors = np.asarray(predicted, float) - np.asarray(truth, float)
    mse = float(np.mean(errors**2))
    return {"mae": float(np.abs(errors).mean()), "rmse": mse**0.5, "mse": mse, "mean_error": float(errors.mean())}
