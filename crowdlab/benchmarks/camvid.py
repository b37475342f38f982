"""CamVid (Brostow, Fauqueur and Cipolla 2009), in SegNet's version with eleven classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crowdlab.benchmarks.files import MissingDataError, find
from crowdlab.errors import InputError
from crowdlab.storage.pictures import read_picture

CLASSES = ("sky", "building", "pole", "road", "pavement", "tree", "sign", "fence", "car", "person", "bicyclist")
"""A pixel's label is an index into these. The next index marks unlabelled pixels."""
SPLITS = ("train", "val", "test")


@dataclass(frozen=True)
class LabelledPictures:
    pairs: list[tuple[Path, Path]]

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each BGR picture with its labels."""
        for paths in self.pairs:
            image, labels = map(read_picture, paths)
            if image is None or labels is None:
                raise InputError(f"{paths[image is not None]} cannot be decoded; download it again.")
            yield image, labels[..., 0]


def load(folder: Path) -> dict[str, LabelledPictures]:
    splits = {}
    for split in SPLITS:
        labels = find(folder, f"{split}annot")
        pairs = [(labels.with_name(split) / path.name, path) for path in sorted(labels.glob("[!.]*.png"))]
        if not pairs or not all(picture.is_file() for picture, _ in pairs):
            raise MissingDataError(folder, f"picture in {split} for every label in {split}annot")
        splits[split] = LabelledPictures(pairs)
    return splits
