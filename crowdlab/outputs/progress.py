"""`progress.json`: how far an unfinished run has come, and what its tables do not say."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from crowdlab.errors import InputError
from crowdlab.outputs.folders import write_json
from crowdlab.outputs.summary import Summary
from crowdlab.records import Event

FILE_NAME = "progress.json"
FORMAT_VERSION = 1


@dataclass
class Progress:
    inputs: dict[str, str]
    """A key for the source, for each model and for each setting that results depend on."""
    number: int = 0
    """Of the last frame done."""
    time_s: float = 0.0
    summary: Summary = field(default_factory=Summary)
    ongoing: list[Event] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        write_json(folder / FILE_NAME, {"format_version": FORMAT_VERSION} | asdict(self))

    @classmethod
    def load(cls, folder: Path) -> "Progress":
        try:
            saved: dict[str, Any] = json.loads((folder / FILE_NAME).read_bytes())
            if saved.pop("format_version") > FORMAT_VERSION:
                raise InputError(f"{folder} was begun by a newer crowdlab; upgrade to resume it.")
            for holder, key in (saved, "ongoing"), (saved["summary"], "events"):
                holder[key] = [Event(**event) for event in holder[key]]
            return cls(summary=Summary(**saved.pop("summary")), **saved)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{folder / FILE_NAME} is missing or damaged, so the run cannot be resumed; "
                "begin again, with overwrite=true in place of resume=true."
            ) from error
