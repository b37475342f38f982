"""Errors that users can act on."""

from collections.abc import Collection


class InputError(Exception):
    """Bad input or configuration. The command prints the message alone and exits with status 2."""


class UnfinishedError(Exception):
    """Work that stopped part way, with its results so far kept. The command exits with status 1."""


def one_of(key: str, value: object, options: Collection[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{key} must be one of {', '.join(options)}, not '{value}'.")


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs the {extra} extra: pip install ".[{extra}]" in crowdlab\'s folder.')
