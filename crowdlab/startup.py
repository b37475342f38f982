"""The start of a process: when it was, what it began with, and how to keep it short."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import time

IMPORTED_AT_S = time()

callers_modules: set[str] = set()
"""Those that were loaded before the current command or call began."""


def note_callers_modules() -> None:
    """A notebook may have changed them in memory, or their files since, so no file can vouch for what they do."""
    callers_modules.clear()
    callers_modules.update(sys.modules)


@contextmanager
def sparing_collections() -> Iterator[None]:
    """For imports. Searching what they make for garbage, then and at exit, would take two fifths of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
