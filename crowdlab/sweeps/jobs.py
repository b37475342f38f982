"""One job: a command in a process of its own, so that no crash of it can stop another."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from time import perf_counter

from filelock import FileLock

from crowdlab.interruptions import TETHER
from crowdlab.outputs.folders import write_json

FORMAT_VERSION = 1
RECORD, LOG = "job.json", "job.log"
ATTEMPTS = 3
"""For a job that is killed. One that fails by itself would only fail again."""
_PASSED_ON = ("CROWDLAB_CACHE", "CROWDLAB_CACHE_GB", "CROWDLAB_DATA", "PYTHONPATH", "HF_HOME", "HF_HUB_OFFLINE")
_LOG_END_BYTES = 4000


@dataclass(frozen=True)
class Outcome:
    """What `job.json` holds."""

    key: str
    """Of all that the results depend on."""
    status: int | None = None
    """The command's exit status. None until it ends."""
    is_finished: bool = False
    """Whether the folder holds its results. With damaged footage, it does though the status is 1."""
    reason: str = ""
    seconds: float = 0.0

    @classmethod
    def read(cls, folder: Path) -> "Outcome | None":
        with suppress(OSError, ValueError, TypeError, KeyError):
            return cls(**json.loads((folder / RECORD).read_bytes())["outcome"])
        return None


@dataclass(frozen=True)
class Job:
    title: str
    words: list[str]
    """Those after `crowdlab`."""
    folder: Path
    key: str
    start_folder: Path = field(default_factory=Path.cwd)
    variables: dict[str, str] = field(default_factory=lambda: {n: os.environ[n] for n in _PASSED_ON if n in os.environ})
    """Ray's workers have neither the folder nor the environment of the sweep's command."""

    def record(self, outcome: Outcome) -> Outcome:
        content = {"format_version": FORMAT_VERSION, "command": ["crowdlab", *self.words], "outcome": asdict(outcome)}
        write_json(self.folder / RECORD, content)
        return outcome

    def do(self, limits: dict[str, str]) -> Outcome:
        """`limits` are environment variables."""
        if not (self.folder / RECORD).exists():
            return Outcome(self.key, 1, reason=f"Its node cannot see {self.folder}; every node must share that folder.")
        with FileLock(self.folder / ".job.lock"):  # an earlier sweep's job may still be in a cluster's queue
            if (earlier := Outcome.read(self.folder)) and earlier.is_finished and earlier.key == self.key:
                return earlier
            start_s, stamp = perf_counter(), self._results_stamp()
            statuses = (self._attempt(limits) for _ in range(ATTEMPTS))
            if (status := next((status for status in statuses if status >= 0), None)) is None:
                return self.record(Outcome(self.key, 1, reason=f"It was killed {ATTEMPTS} times; is memory short?"))
            outcome = Outcome(self.key, status, not status or self._results_stamp() not in (None, stamp))
            reason = self._complaint() if status else ""
            return self.record(replace(outcome, reason=reason, seconds=round(perf_counter() - start_s, 1)))

    def _attempt(self, limits: dict[str, str]) -> int:
        variables = os.environ | self.variables | limits | {TETHER: "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        with (self.folder / LOG).open("wb") as log:
            words = [sys.executable, "-P", "-m", "crowdlab", *self.words]
            return subprocess.call(
                words, cwd=self.start_folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _results_stamp(self) -> int | None:
        with suppress(OSError, ValueError, KeyError):
            if json.loads((path := self.folder / "run.json").read_bytes())["finished"]:
                return path.stat().st_mtime_ns
        return None

    def _complaint(self) -> str:
        """The last line about damage, or else the last line: our message, or the end of a traceback."""
        lines = (self.folder / LOG).read_bytes()[-_LOG_END_BYTES:].decode(errors="replace").strip().splitlines()
        return (
            ([line for line in lines if line.lstrip().startswith("Damage:")] or lines or [""])[-1]
            .strip()
            .removeprefix("crowdlab: ")
        )
