"""Makes SIGTERM act as Ctrl-C does, and lets both wait for work that must not be cut in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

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


def _interrupt(number: int, _: object) -> None:
    if _held is None:
        raise KeyboardInterrupt
    _held.append(number)
