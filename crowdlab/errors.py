"""Errors that users can act on."""

from collections.abc import Collection
from difflib import get_close_matches


class InputError(Exception):
    """Bad input or configuration. The command prints the message alone and exits with status 2."""


class UnfinishedError(Exception):
    """Work that stopped part way, with its results so far kept. The command exits with status 1."""


def one_of(key: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{key} must be one of {', '.join(options)}, not '{value}'.")


def only_settings(words: list[str], example: str) -> None:
    """For a command that takes no other words. The `example` follows `crowdlab`."""
    if words:
        raise InputError(f"Expected key=value, not '{words[0]}'; as in crowdlab {example}.")


def suggestion(word: str, known: Collection[str], otherwise: str) -> str:
    return next((f"did you mean '{near}'?" for near in get_close_matches(word, known, 1)), otherwise)


def verdict_on(error: Exception) -> tuple[int, str]:
    """The exit status and the reason of one job among several."""
    return (2, str(error)) if isinstance(error, InputError) else (1, f"{type(error).__name__}: {error}")


def status_of(statuses: Collection[int | None]) -> int:
    """The exit status of a command made of several jobs: 2 if all had bad input, and else 1 if any failed."""
    return 2 if set(statuses) == {2} else int(any(statuses))


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the {extra} extra: pip install ".[{extra}]" in crowdlab\'s folder.')
