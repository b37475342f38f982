"""How a process ends: SIGTERM acts as Ctrl-C does, both wait for work that must stay whole, and helpers end too."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

TETHER = "CROWDLAB_ENDS_WITH_PARENT"
"""The variable that tells a command that it is a job, and its parent's id."""

_held: list[int] | None = None
"""The signals that are waiting, while any must."""


@contextmanager
def interruptible() -> Iterator[None]:
    with ExitStack() as restoring:
        for number in (signal.SIGINT, signal.SIGTERM):
            if threading.current_thread() is threading.main_thread() and signal.getsignal(number) != signal.SIG_IGN:
                restoring.callback(signal.signal, number, signal.signal(number, _interrupt))
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    global _held
    held: list[int] = []
    _held = held
    try:
        yield
    finally:
        _held = None
    if held:
        raise KeyboardInterrupt


@cache
def end_with_parent(parent_id: int | None = None) -> None:
    """A process whose command was killed would go on, and hold the folder that the user wants to resume.

    Given the parent's id, it also ends if that has died already.
    """

    def watch(parent_id: int) -> None:
        while os.getppid() == parent_id:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, args=[parent_id or os.getppid()], daemon=True).start()


def _interrupt(number: int, _: object) -> None:
    if _held is None:
        raise KeyboardInterrupt
    _held.append(number)
