"""Finds a data set's files wherever its archives put them."""

from pathlib import Path
from typing import Any

from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from crowdlab.errors import InputError
from crowdlab.storage.finding import find_all


class MissingDataError(InputError):
    def __init__(self, folder: Path, what: str) -> None:
        super().__init__(folder, what)
        self.folder, self.what = folder, what

    def __str__(self) -> str:
        return f"{self.folder} has no {self.what}; `crowdlab data check {self.folder.name}` says where to get it."


def find(folder: Path, pattern: str) -> Path:
    if not (paths := find_all(folder, pattern)):
        raise MissingDataError(folder, pattern)
    return paths[0]


def read_mat(path: Path) -> dict[str, Any]:
    try:
        return loadmat(path, simplify_cells=True)
    except (OSError, ValueError, TypeError, IndexError, MatReadError) as error:
        raise InputError(f"{path} is not a readable MATLAB file; download it again.") from error
