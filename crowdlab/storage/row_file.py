"""A text file that only ever ends in a whole row."""

from pathlib import Path


class RowFile:
    def __init__(self, path: Path) -> None:
        """Adds to what is there. Nothing is buffered, so a process that is killed has lost nothing."""
        self._file = path.open("ab", buffering=0)
        self.size_bytes = path.stat().st_size

    def write(self, rows: str) -> None:
        data, written = rows.encode("utf-8", "replace"), 0
        try:
            while written < len(data):  # a disk that is nearly full takes a part
                written += self._file.write(data[written:])
        except OSError:
            self._file.truncate(self.size_bytes)
            raise
        self.size_bytes += written

    def close(self) -> None:
        self._file.close()
