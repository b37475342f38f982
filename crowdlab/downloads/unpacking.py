"""Unpacks archives without trusting them."""

import filecmp
import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from crowdlab.errors import InputError

_PLAIN_SUFFIXES = {".avi", ".mat", ".mp4"}


class UnreadableArchiveError(InputError):
    pass


def unpack(archive: Path, folder: Path) -> None:
    """Adds a zip or tar archive's files to `folder`, or a plain data file itself. No file there is replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".unpacking-", dir=folder) as name:
        scratch = Path(name)
        try:
            _extract(archive, scratch)
        except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError) as error:
            raise UnreadableArchiveError(f"{archive} cannot be unpacked ({error}); download it again.") from error
        moves = {path: folder / path.relative_to(scratch) for path in scratch.rglob("*") if path.is_file()}
        for path, target in moves.items():
            if target.exists() and not filecmp.cmp(path, target, shallow=False):
                raise InputError(f"{target} differs from the one in {archive.name}; move it away, and try again.")
        for path, target in moves.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)


def _extract(archive: Path, scratch: Path) -> None:
    if archive.suffix.lower() in _PLAIN_SUFFIXES:
        with archive.open("rb") as file:
            if file.read(64).lstrip().startswith(b"<"):
                raise UnreadableArchiveError(f"{archive} is a web page, not the data.")
        shutil.copyfile(archive, scratch / archive.name)
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            _check(archive, [(member.filename, member.file_size) for member in zipped.infolist()], scratch)
            zipped.extractall(scratch)
    elif tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            _check(archive, [(member.name, member.size) for member in tar], scratch)
            # No data set needs links or devices.
            tar.extractall(scratch, [member for member in tar if member.isfile()], filter="data")
    else:
        raise UnreadableArchiveError(
            f"{archive} is neither a zip nor a tar archive; it may be cut short, or an error page."
        )


def _check(archive: Path, members: list[tuple[str, int]], scratch: Path) -> None:
    for name, _ in members:
        if (path := PureWindowsPath(name)).anchor or ".." in path.parts:  # Windows's rules cover both kinds of slash
            raise InputError(f"{archive} would write outside its folder, to {name!r}, so nothing was unpacked.")
    if (needed := sum(size for _, size in members)) > (free := shutil.disk_usage(scratch).free):
        raise InputError(f"{archive} unpacks to {needed / 1e9:.1f} GB, and the disk has {free / 1e9:.1f} GB free.")
