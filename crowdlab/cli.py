"""The `crowdlab` command: parses arguments, calls one function, and turns errors into exit statuses."""

import argparse
import io
import logging
import os
import re
import sys
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from crowdlab import __version__
from crowdlab.commands.manual import OVERVIEW, PAGES
from crowdlab.errors import InputError, UnfinishedError
from crowdlab.interruptions import TETHER, end_with_parent, interruptible
from crowdlab.startup import note_callers_modules, sparing_collections

_SWEEPING = ("eval", "train")
_LAUNCHER = re.compile(r"(hydra/)?launcher=")


def main(arguments: list[str] | None = None) -> int:
    parsed = _parsed(arguments)
    note_callers_modules()
    if parent_id := os.environ.pop(TETHER, None):
        end_with_parent(None if os.name == "nt" else int(parent_id))  # under Windows, a launcher stands between
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has few of the letters that names can hold
            stream.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="crowdlab: %(message)s")
    try:
        _refuse_oversized_labels(parsed.words if parsed.command in _SWEEPING else [])
        is_sweep = parsed.command in _SWEEPING and (parsed.multirun or any(map(_LAUNCHER.match, parsed.words)))
        with sparing_collections() if arguments is None else nullcontext():
            command = import_module(f"crowdlab.commands.{'sweep' if is_sweep else parsed.command}").command
        command = partial(command, parsed.command) if is_sweep else command
        with interruptible():
            words = parsed.words
            return command([word for word in words if not _is_setting(word)], list(filter(_is_setting, words)))
    except (InputError, UnfinishedError) as error:
        print(f"crowdlab: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except OSError as error:
        print(f"crowdlab: Cannot use {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        remedy = " Add resume=true to finish." * (parsed.command == "run")
        print(f"crowdlab: interrupted; whatever was written so far is kept.{remedy}", file=sys.stderr)
        return 1


def _refuse_oversized_labels(words: list[str]) -> None:
    """Before the seconds that importing PyTorch takes."""
    for path in (Path(word.removeprefix("data=")) for word in words if word.startswith("data=") and word != "data="):
        if path.exists():
            import_module("crowdlab.labels.reading").files_under(path)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It quotes the arguments, and an address among them may hold a password."""
        super().error(re.sub(r"://.*", "://...", message))


def _parsed(arguments: list[str] | None) -> argparse.Namespace:
    """Flags may stand anywhere among the words."""
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = _Parser(prog="crowdlab", description="Crowd analytics on fixed-camera video.", epilog=OVERVIEW, **style)
    parser.add_argument("--version", action="version", version=__version__, help=argparse.SUPPRESS)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", title="commands")
    for name, page in PAGES.items():
        usage = f"crowdlab {name} {page.usage}[key=value ...]"
        command = commands.add_parser(
            name, help=page.summary, usage=usage, epilog=page.details, add_help=False, **style
        )
        hidden = partial(command.add_argument, help=argparse.SUPPRESS)
        hidden("-h", "--help", action="help")
        hidden("-cd", "--config-dir")
        hidden("words", nargs="*")
        if name in _SWEEPING or name == "cache":
            hidden("-m", "--multirun", action="store_true")
    parsed, later = parser.parse_known_args(arguments)
    if unknown := [word for word in later if word.startswith("-")]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    parsed.words += later + ([f"config_dir={parsed.config_dir}"] if parsed.config_dir else [])
    return parsed


def _is_setting(word: str) -> bool:
    return bool(re.match(r"\+*(hydra/)?[\w.]+=|~[\w.]+$", word)) and not os.path.exists(word)  # noqa: PTH110 (never raises)
