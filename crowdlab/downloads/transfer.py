"""Downloads that go on where they stopped."""

import re
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from crowdlab.errors import InputError

_CHUNK_BYTES = 1 << 16
_TIMEOUT_S = 60
_FRUITLESS_TRIES = 3


def download(url: str, path: Path, report: Callable[[int, int | None], None]) -> None:
    """`path` appears only when it is whole. `report` is told the bytes held and the bytes expected."""
    part = path.with_name(f"{path.name}.part")
    part.parent.mkdir(parents=True, exist_ok=True)
    part.touch()
    most_bytes, tries = part.stat().st_size, 0
    while True:
        try:
            _continue(url, part, report)
            break
        except (OSError, HTTPException) as error:
            tries = 1 if part.stat().st_size > most_bytes else tries + 1
            most_bytes = max(most_bytes, part.stat().st_size)
            if tries >= _FRUITLESS_TRIES:
                raise InputError(
                    f"Cannot download {path.name}: {getattr(error, 'reason', error)}. Run this again to go on, or "
                    "download it yourself and add from=FILE."
                ) from error
    part.replace(path)
    _version_file(part).unlink()


def _continue(url: str, part: Path, report: Callable[[int, int | None], None]) -> None:
    held, version = part.stat().st_size, _version_file(part)
    headers = {"Range": f"bytes={held}-"} if held and version.exists() else {}
    # With this, a server whose file has changed sends all of the new one, rather than an end that does not fit.
    headers |= {"If-Range": version.read_text("utf-8")} if headers and version.stat().st_size else {}
    try:
        response = urlopen(Request(url, headers=headers), timeout=_TIMEOUT_S)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            if error.headers["Content-Range"] == f"bytes */{held}":
                return
            part.write_bytes(b"")
        raise
    with response, part.open("r+b") as file:
        span = re.match(r"bytes (\d+)-", response.headers["Content-Range"] or "")
        held = file.truncate(file.seek(min(held, int(span[1])) if span else 0))
        tag = response.headers["ETag"] or "W/"  # a weak tag may not go in If-Range
        version.write_text(response.headers["Last-Modified"] or "" if tag.startswith("W/") else tag, "utf-8")
        expected = None if response.length is None else held + response.length
        while chunk := response.read(_CHUNK_BYTES):
            held += file.write(chunk)
            report(held, expected)
    if expected is not None and held < expected:
        raise ConnectionError(f"the connection closed after {held:,} of {expected:,} bytes")


def _version_file(part: Path) -> Path:
    return part.with_name(f"{part.name}.version")
