"""Joins the pictures that several threads ask about at once into batches."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Lock
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")

_MAX_BATCH_PX = 64 * 640 * 480


class Batcher(Generic[T]):
    """Nobody waits for a batch to fill: it holds whatever arrived while the one before it ran."""

    def __init__(self, run: Callable[[list[np.ndarray]], Sequence[T]]) -> None:
        """`run` gives one result for each of some pictures of one shape. It is never called twice at once."""
        self._run, self._running = run, Lock()
        self._waiting: dict[Future[T], np.ndarray] = {}

    def __call__(self, picture: np.ndarray) -> T:
        answer: Future[T] = Future()
        self._waiting[answer] = picture
        with self._running:
            if not answer.done():
                alike = [a for a, p in self._waiting.copy().items() if p.shape == picture.shape and a is not answer]
                self._answer([answer, *alike][: max(1, _MAX_BATCH_PX * 3 // picture.size)])
        return answer.result()

    def _answer(self, answers: list[Future[T]]) -> None:
        try:
            results = self._run([self._waiting.pop(answer) for answer in answers])
        except Exception as error:
            for answer in answers:
                answer.set_exception(error)
        else:
            for answer, result in zip(answers, results, strict=True):
                answer.set_result(result)
