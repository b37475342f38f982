"""Keeps what a network made of each picture. The pixels stand for the footage and every stage before."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.segmentation.peaks import Peaks
from crowdlab.storage.cache import OUTPUTS, Arrays, cached_arrays
from crowdlab.storage.code_keys import code_key
from crowdlab.storage.fingerprints import array_key, content_key, key_of


def network_key(*parts: Any) -> str:
    """`parts` are all that a network's outputs depend on, besides the picture and our code."""
    return content_key(parts, code_key(only="segmentation"))


@dataclass(frozen=True)
class Remembering:
    network: Callable[[np.ndarray], np.ndarray | Peaks]
    key: str

    def __call__(self, picture: np.ndarray) -> np.ndarray | Peaks:
        def compute() -> Arrays:
            return vars(found) if isinstance(found := self.network(picture), Peaks) else {"maps": found}

        arrays = cached_arrays(OUTPUTS, key_of(self.key, array_key(picture)), compute)
        return arrays["maps"] if "maps" in arrays else Peaks(**arrays)
