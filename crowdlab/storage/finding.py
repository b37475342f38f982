"""Files in a tree that someone else packed."""

from pathlib import Path


def find_all(folder: Path, pattern: str) -> list[Path]:
    """At any depth, shallowest first. Archives made on a Mac hold hidden twins of their files, which are left out."""
    # rglob follows no links, and a large set is often linked into place.
    roots = [folder, *(child for child in folder.glob("*") if child.is_symlink())]
    paths = {path for root in roots for path in root.rglob(pattern)}
    shown = (p for p in paths if not any(part.startswith((".", "__MACOSX")) for part in p.relative_to(folder).parts))
    return sorted(shown, key=lambda path: (len(path.parts), path))
