"""What commands print with."""

from multiprocessing import parent_process

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn


def console(*, stderr: bool = False) -> Console:
    """Users' text stays text in it."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True, force_jupyter=False)


def print_damage(problems: list[str]) -> None:
    """A sweep finds these lines in a job's log by their first word."""
    for problem in problems:
        console().print(f"Damage: {problem}")


def progress_bar() -> Progress:
    """Shown only on a terminal, and never by a worker."""
    stream = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=stream, transient=True, disable=not stream.is_terminal or bool(parent_process()))
