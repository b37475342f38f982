"""`crowdlab data`: checks and fetches the benchmarks' data."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from crowdlab.assembly import Settings, settings_from
from crowdlab.benchmarks.files import MissingDataError
from crowdlab.downloads.transfer import download
from crowdlab.downloads.unpacking import UnreadableArchiveError, unpack
from crowdlab.errors import InputError, one_of
from crowdlab.evaluation.running import data_fault
from crowdlab.outputs.folders import folder_name
from crowdlab.outputs.terminal import console, progress_bar
from crowdlab.storage.fingerprints import key_of


def command(words: list[str], overrides: list[str]) -> int:
    """The status is 1 if a set is still incomplete."""
    settings = settings_from(overrides, "data")
    action, *names = words or [""]
    one_of("The action", action, ("check", "fetch"))
    names = [name.lower() for name in names]
    for name in names:
        one_of("A data set", name, settings["sets"])
    if action == "fetch" and not names:
        raise InputError(f"Name what to fetch: {', '.join(settings['sets'])}.")
    if settings["from"] and (action, len(names)) != ("fetch", 1):
        raise InputError("from= goes with one data set, as in crowdlab data fetch mall from=mall_dataset.zip.")
    for name in names if action == "fetch" else ():
        _fetch(name, settings)
    return max(_report(name, settings) for name in names or settings["sets"])


def _report(name: str, settings: Settings) -> int:
    if not (fault := data_fault(name, settings["data_root"])):
        console().print(f"{name}: ready")
        return 0
    manifest = settings["sets"][name]
    cause = f"{fault.folder} has no {fault.what}" if isinstance(fault, MissingDataError) else fault
    advice = f"Get it with: crowdlab data fetch {name}" if manifest["files"] else "Save the publisher's files there."
    console().print(f"{name}: {cause}\n  {advice}\n  Publisher: {manifest['page']}")
    console().print("\n".join(f"  File: {url}" for url in manifest["files"]))
    return 1


def _fetch(name: str, settings: Settings) -> None:
    manifest, given, folder = settings["sets"][name], settings["from"], Path(settings["data_root"], name)
    if not given and not data_fault(name, settings["data_root"]):
        return
    console().print(f"{name}, by {manifest['credit']}\nTerms: {manifest['terms']} See {manifest['page']}")
    if given and urlsplit(given).scheme not in ("http", "https"):
        if not Path(given).is_file():
            raise InputError(f"from={given} is neither a file nor an http address.")
        unpack(Path(given), folder)
        return
    # Every archive is kept until all are unpacked, so that a failure late on costs no second download.
    archives = [_downloaded(url, folder) for url in ([given] if given else manifest["files"])]
    for archive in archives:
        try:
            unpack(archive, folder)
        except UnreadableArchiveError:
            archive.unlink()  # or the next try would take it for a finished download
            raise
    for archive in archives:
        archive.unlink()
        archive.parent.rmdir()


def _downloaded(url: str, folder: Path) -> Path:
    if urlsplit(url).username:
        raise InputError("An address with a password is not supported; download the file, and add from=FILE.")
    path = folder / f".download-{key_of(url)}" / folder_name(unquote(urlsplit(url).path.rpartition("/")[2]))
    if not path.exists():
        with progress_bar() as progress:
            task = progress.add_task(f"{path.name}, MB", total=None)
            download(
                url, path, lambda held, whole: progress.update(task, completed=held >> 20, total=whole and whole >> 20)
            )
    return path
