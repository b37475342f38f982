"""Takes a folder for one run: for nobody else at the same time, and only as the user allows."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from crowdlab.errors import InputError
from crowdlab.outputs.folders import check_free, output_files
from crowdlab.outputs.progress import Progress
from crowdlab.outputs.tables import cut_after
from crowdlab.storage.atomic import abandoned_files


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock of a process that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (lock := FileLock(path := folder / ".lock")).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another run is writing to {folder}; wait for it, or choose another out=.") from error
    try:
        yield
    finally:
        lock.release()
        with suppress(OSError):
            path.unlink()


def cleared(folder: Path, inputs: dict[str, str], input_paths: list[Path], *, overwrite: bool) -> Progress:
    check_free(folder, "run", overwrite=overwrite)
    stale, kept = output_files(folder, "run"), {path.resolve() for path in input_paths}
    if any({path.resolve(), path.parent.resolve()} & kept for path in stale):
        raise InputError(f"This run would replace its own input in {folder}; choose another out=.")
    for path in stale:
        path.unlink()
    return Progress(inputs)


def earlier_record(folder: Path, inputs: dict[str, str]) -> dict[str, Any] | None:
    """The `run.json` of the run to resume, if there is one. It must be of the same inputs."""
    try:
        record = json.loads((folder / "run.json").read_bytes())
        earlier = dict(record["inputs"])
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} holds no run that can be resumed; choose another out=.") from error
    if changed := sorted(key for key in earlier.keys() & inputs.keys() if earlier[key] != inputs[key]):
        raise InputError(
            f"The run in {folder} had another {', '.join(changed)}; resume it as it was begun, or choose another out=."
        )
    return record


def reopened(folder: Path, inputs: dict[str, str]) -> Progress:
    """Cuts the tables back to the last progress that was saved."""
    progress = Progress.load(folder) if (folder / "frames.csv").exists() else Progress(inputs)
    if (path := folder / "frames.csv").exists() and cut_after(path, progress.number) != progress.number:
        progress = Progress(inputs)  # a power cut can lose rows that had been written
    for path in (path for name in ("frames.csv", "tracks.txt") if (path := folder / name).exists()):
        cut_after(path, progress.number)
    for scratch in abandoned_files(folder):
        scratch.unlink()
    return progress
