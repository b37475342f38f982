"""A subspace for each action, and one for all normal motion (Imanishi et al. 2012)."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from crowdlab.classifiers.subspace import distances, residual_map, whitening
from crowdlab.errors import InputError
from crowdlab.records import Features, Verdict
from crowdlab.storage.model_files import Tuning, read_model, write_model

KIND = "actions"
_FOLDS = 3
_USUAL_SHARE, _MARGIN = 0.99, 1.2
"""The boundary of normal motion is this far beyond the distance of this share of the training rows."""
_STILL_SHARE = 0.25
"""Of the motion in the quietest action. With less, nobody is doing anything."""


@dataclass(frozen=True)
class ActionModel:
    names: list[str]
    action_maps: np.ndarray
    normal_map: np.ndarray
    boundary: np.ndarray
    least_motion: np.ndarray

    @classmethod
    def fit(cls, rows: dict[str, np.ndarray], share: float, action_floor: float, normal_floor: float) -> "ActionModel":
        """From each action's rows, whose first column is the amount of motion. `whitening` explains the floors."""
        if not 0 < share < 1:
            raise InputError(f"The share of a subspace must be between 0 and 1, not {share}.")
        everything = np.concatenate(list(rows.values()))
        whitener = whitening(everything, action_floor)

        def normal_map(known: np.ndarray) -> np.ndarray:
            return residual_map(known, whitening(known, normal_floor), share)

        # A row is near to a subspace fitted to it, so the boundary comes from stretches that are held out.
        folds = np.concatenate([np.arange(len(own)) * _FOLDS // len(own) for own in rows.values()])
        held_out = [distances(everything[folds == n], normal_map(everything[folds != n])) for n in range(_FOLDS)]
        return cls(
            list(rows),
            np.array([residual_map(own, whitener, share) for own in rows.values()], np.float32),
            normal_map(everything).astype(np.float32),
            np.array(_MARGIN * np.quantile(np.concatenate(held_out), _USUAL_SHARE) + 1e-9),
            np.array(_STILL_SHARE * min(np.median(own[:, 0]) for own in rows.values())),
        )

    def actions(self, rows: np.ndarray) -> np.ndarray:
        """The index of each row's nearest action, or -1 where nothing moves."""
        return np.where(rows[:, 0] > self.least_motion, self.action_distances(rows).argmin(axis=0), -1)

    def action_distances(self, rows: np.ndarray) -> np.ndarray:
        return distances(rows, self.action_maps)

    def strangeness(self, rows: np.ndarray) -> np.ndarray:
        """The distance from normal motion, which is 1 at its boundary."""
        return distances(rows, self.normal_map) / self.boundary

    def save(self, path: Path, tuning: Tuning) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        write_model(path, KIND, {"names": self.names}, arrays, tuning)

    @classmethod
    def load(cls, path: str | Path) -> "ActionModel":
        settings, arrays = read_model(Path(path), KIND)
        return cls(settings["names"], **arrays)


class ActionJudge:
    """Names the action in each row, and scores how far from normal motion has been."""

    def __init__(self, model: ActionModel | Path, interval_s: float, fading_s: float) -> None:
        """Rows come every `interval_s`. A score fades over `fading_s`, as a scene that has emptied is not calm."""
        self._model, self._peak = model if isinstance(model, ActionModel) else ActionModel.load(model), 0.0
        self._kept = float(np.exp(-interval_s / fading_s)) if fading_s else 0.0
        self.actions = self._model.names

    def judge(self, features: Features) -> Verdict:
        row = np.array([list(features.values())], np.float32)
        if row.shape[1] != len(self._model.normal_map):
            raise InputError("A model of actions reads the CHLAC columns alone; use descriptors=chlac.")
        self._peak = max(float(self._model.strangeness(row)[0]), self._kept * self._peak)
        (action,) = self._model.actions(row)
        reason = f"motion is {self._peak:.1f} times as far from the normal subspace as its boundary"
        return Verdict(self._peak / (1 + self._peak), reason, self.actions[action] if action >= 0 else None)
