"""A clip as descriptor rows: the table that joins the stream to the learner."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crowdlab.records import FrameResult


@dataclass(frozen=True)
class Description:
    """One entry per frame read."""

    times_s: np.ndarray
    people: np.ndarray
    is_fresh: np.ndarray
    """False where a frame repeats the row of an earlier one."""
    values: np.ndarray

    @classmethod
    def of(cls, results: Iterable[FrameResult], columns: list[str]) -> "Description":
        rows, features = [], dict.fromkeys(columns, 0.0)
        for result in results:
            features = result.features or features
            rows.append([result.frame.time_s, len(result.people), bool(result.features), *map(features.get, columns)])
        table = np.array(rows, float).reshape(-1, 3 + len(columns))
        return cls(table[:, 0], table[:, 1], table[:, 2] == 1, table[:, 3:])
