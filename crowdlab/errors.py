"""Errors that users can act on."""


class InputError(Exception):
    """Bad input or configuration. The command prints the message alone and exits with status 2."""
