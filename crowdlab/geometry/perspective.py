"""How tall a person looks at each image row."""

import numpy as np

from crowdlab.records import People


class Perspective:
    """On flat ground, height is linear in the row of the feet. The line is fitted to the latest examples."""

    def __init__(self, memory: int = 400, min_examples: int = 10) -> None:
        self._memory, self._min_examples = memory, min_examples
        self._examples = np.zeros((0, 2))

    def learn(self, people: People) -> None:
        fresh = np.column_stack([people.boxes[:, 3], people.heights_px])
        self._examples = np.vstack([self._examples, fresh])[-self._memory :]

    def size_error(self, people: People) -> np.ndarray:
        """How far each height is from the expected one, as a log ratio, less what the fit cannot be sure of."""
        if len(self._examples) < self._min_examples:
            return np.zeros(len(people))
        (mean_row, mean_px), covariance = self._examples.mean(axis=0), np.cov(self._examples.T)
        row_variance = covariance[0, 0] + (0.05 * mean_px) ** 2
        offset_px = people.boxes[:, 3] - mean_row
        expected_px = (mean_px + covariance[0, 1] / row_variance * offset_px).clip(0.1 * mean_px)
        doubt = 0.05 * np.abs(offset_px) / np.sqrt(row_variance)  # grows away from the rows that people walked
        return (np.abs(np.log(people.heights_px / expected_px)) - doubt).clip(0)
