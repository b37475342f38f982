"""Finds a data set's files wherever its archives put them."""

from pathlib import Path
from typing import Any

from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from crowdlab.errors import InputError


class MissingDataError(InputError):
    def __init__(self, folder: Path, what: str) -> None:
        super().__init__(folder, what)
        self.folder, self.what = folder, what

    def __str__(self) -> str:
        return f"{self.folder} has no {self.what}; `crowdlab data check {self.folder.name}` says where to get it."


def find_all(folder: Path, pattern: str) -> list[Path]:
    """At any depth, shallowest first. Archives made on a Mac hold hidden twins of their files, which are left out."""
    # rglob follows no links, and a large set is often linked into place.
    roots = [folder, *(child for child in folder.glob("*") if child.is_symlink())]
    paths = {path for root in roots for path in root.rglob(pattern)}
    shown = (p for p in paths if not any(part.startswith((".", "__MACOSX")) for part in p.relative_to(folder).parts))
    return sorted(shown, key=lambda path: (len(path.parts), path))


def find(folder: Path, pattern: str) -> Path:
    if not (paths := find_all(folder, pattern)):
        raise MissingDataError(folder, pattern)
    return paths[0]


def read_mat(path: Path) -> dict[str, Any]:
    try:
        return loadmat(path, simplify_cells=True)
    except (OSError, ValueError, TypeError, IndexError, MatReadError) as error:
        raise InputError(f"{path} is not a readable MATLAB file; download it again.") from error
