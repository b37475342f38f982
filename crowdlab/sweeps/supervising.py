"""Carries a plan out: says how each job ends as soon as it does, and launches lost ones again."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from crowdlab.errors import InputError, status_of
from crowdlab.outputs.terminal import console
from crowdlab.sweeps.jobs import ATTEMPTS, LOG, Job, Outcome
from crowdlab.sweeps.launching import Launcher
from crowdlab.sweeps.planning import Plan

_POLL_S = 0.5
_READS_PER_S = 200
"""The folders may be on a file server that a whole cluster shares."""


def carry_out(plan: Plan, overrides: list[str], config_dir: str | None) -> int:
    """The exit status. `overrides` are the launcher's."""
    device = next(name for name in ("cuda", "auto", "cpu") if name in plan.devices | {"cpu"})
    (launcher := Launcher(overrides, plan.root / ".launcher", config_dir, device)).check()
    board = _Board(plan)
    for job, outcome in plan.waiting:
        job.record(outcome)
    trouble = ""
    for _ in range(ATTEMPTS):
        if jobs := list(board.waiting):
            try:
                with board.watching():
                    outcomes = launcher.launch(jobs)
            except (InputError, ConnectionError) as error:
                raise InputError(f"Cannot launch the jobs: {error}") from error
            except Exception as error:  # each launcher has its own for a lost worker
                trouble = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
            else:
                for job, outcome in zip(jobs, outcomes, strict=True):
                    board.end(job, outcome)
    for job in list(board.waiting):
        board.end(job, Outcome(job.key, status=1, reason=f"The launcher lost it {ATTEMPTS} times. {trouble}"))
    failed = sum(map(bool, board.statuses))
    advice = " The same command does what is missing." * bool(failed)
    console().print(f"{len(board.statuses) - failed} done, {failed} failed.{advice}")
    return status_of(board.statuses)


class _Board:
    """Launchers report only when all jobs have ended, so the jobs' own folders are watched."""

    def __init__(self, plan: Plan) -> None:
        self.waiting, self.statuses = [job for job, _ in plan.waiting], list[int | None]()
        self._total = len(plan.waiting) + len(plan.settled)
        done = sum(outcome.is_finished for _, outcome in plan.settled)
        console().print(f"{self._total} jobs in {plan.root}: {done} done already, {len(plan.waiting)} to do.")
        for job, outcome in plan.settled:
            self._note(job, outcome, is_new=False)

    @contextmanager
    def watching(self) -> Iterator[None]:
        def watch() -> None:
            while not stop.wait(max(_POLL_S, len(self.waiting) / _READS_PER_S)):
                self._look()

        stop = Event()
        (watcher := Thread(target=watch, daemon=True)).start()
        try:
            yield
        finally:
            stop.set()
            watcher.join()
            self._look()

    def end(self, job: Job, outcome: Outcome) -> None:
        if job in self.waiting:
            self.waiting.remove(job)
            self._note(job, outcome, is_new=True)

    def _look(self) -> None:
        for job in list(self.waiting):
            if (outcome := Outcome.read(job.folder)) and outcome.status is not None:
                self.end(job, outcome)

    def _note(self, job: Job, outcome: Outcome, *, is_new: bool) -> None:
        self.statuses.append(outcome.status)
        count = f"{len(self.statuses)}/{self._total}"
        if outcome.status:
            log = f"\n    {job.folder / LOG}" * (is_new and (job.folder / LOG).exists())
            verdict = "partial" if outcome.is_partial else "FAILED"
            console(stderr=True).print(f"{count} {verdict}: {job.title}\n    {outcome.reason}{log}")
        elif is_new:
            console().print(f"{count} done in {outcome.seconds:.0f} s: {job.title}")
