"""`crowdlab cache`: says what the cache holds, clears it, or fills it for a sweep."""

from importlib import import_module

from crowdlab.errors import InputError, one_of
from crowdlab.outputs.score_tables import print_rows
from crowdlab.outputs.terminal import console
from crowdlab.storage.cache import KINDS, cache_folder, entries, limit_bytes


def command(words: list[str], overrides: list[str]) -> int:
    action, *names = words or ["info"]
    one_of("The action", action, ("info", "clear", "fill"))
    if action == "fill":  # the others should not wait for its imports
        return import_module("crowdlab.commands.cache_fill").command(names, overrides)
    if overrides or (names and action == "info"):
        raise InputError(f"cache {action} takes no '{[*overrides, *names][0]}'; see crowdlab cache --help.")
    for name in names:
        one_of("What to clear", name, KINDS)
    for entry in entries() if action == "clear" else ():
        if entry.kind in (names or KINDS):
            entry.path.unlink(missing_ok=True)
    held = [entry for entry in entries() if entry.size_bytes]
    sizes = {kind: [entry.size_bytes for entry in held if entry.kind == kind] for kind in KINDS}
    used_mb = sum(entry.size_bytes for entry in held) / 1e6
    console().print(f"{cache_folder()}: {used_mb:,.1f} MB, of a limit of {limit_bytes() / 1e9:g} GB")
    rows = [[kind, f"{len(own):,}", f"{sum(own) / 1e6:,.1f}", KINDS[kind]] for kind, own in sizes.items()]
    print_rows(["kind", "entries", "MB", "each is"], rows, left=(0, 3))
    return 0
