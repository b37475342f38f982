"""The start of a process: when it was, and how to keep it short."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from time import time

IMPORTED_AT_S = time()


@contextmanager
def sparing_collections() -> Iterator[None]:
    """For imports. Searching what they make for garbage, then and at exit, would take two fifths of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
