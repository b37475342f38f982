"""Files that appear whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}-{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    """A file's name in the text may hold bytes that are no letters."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def copy_file(original: Path, path: Path) -> None:
    with replacing(path) as scratch:
        shutil.copyfile(original, scratch)


def abandoned_files(folder: Path) -> Iterator[Path]:
    """The scratch files of a process that was killed."""
    return folder.glob(f".{'[0-9a-f]' * 32}-*")
