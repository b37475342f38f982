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
from crowdlab.storage.fingerprints import changed_s

FORMAT_VERSION = 1
RECORD, LOG = "job.json", "job.log"
ATTEMPTS = 3
"""For a job that is killed. One that fails by itself would only fail again."""
_PASSED_ON = ("CROWDLAB_CACHE", "CROWDLAB_CACHE_GB", "CROWDLAB_DATA", "PYTHONPATH", "HF_HOME", "HF_HUB_OFFLINE")
_LOG_END_BYTES = 4000
_DAMAGE = "Damage:"
_RESULTS = {
    "run": ("frames.csv",),
    "eval": ("metrics.json", "predictions.csv"),
    "train": ("metrics.json", "*.safetensors"),
}


@dataclass(frozen=True)
class Outcome:
    """What `job.json` holds."""

    key: str
    """Of all that the results depend on, as the latest sweep found it."""
    results_key: str | None = None
    """The same for the results that the folder holds."""
    status: int | None = None
    """The command's exit status. None until it ends."""
    reason: str = ""
    seconds: float = 0.0

    @property
    def is_finished(self) -> bool:
        return self.key == self.results_key

    @property
    def is_partial(self) -> bool:
        """Finished, on damaged footage."""
        return self.is_finished and self.reason.startswith(_DAMAGE)

    @classmethod
    def read(cls, folder: Path) -> "Outcome | None":
        with suppress(OSError, ValueError, TypeError, KeyError):
            return cls(**json.loads((folder / RECORD).read_bytes())["outcome"])
        return None


@dataclass(frozen=True, eq=False)
class Job:
    title: str
    words: list[str]
    """Those after `crowdlab`."""
    folder: Path
    key: str = ""
    sources: tuple[Path, ...] = ()
    """The code and configs behind the key. The job reads them anew when its turn comes."""
    planned_s: float = 0.0
    start_folder: Path = field(default_factory=Path.cwd)
    variables: dict[str, str] = field(default_factory=lambda: {n: os.environ[n] for n in _PASSED_ON if n in os.environ})
    """Ray's workers have neither the folder nor the environment of the sweep's command."""

    def record(self, outcome: Outcome) -> Outcome:
        content = {"format_version": FORMAT_VERSION, "command": ["crowdlab", *self.words], "outcome": asdict(outcome)}
        write_json(self.folder / RECORD, content)
        return outcome

    def do(self, limits: dict[str, str]) -> Outcome:
        """`limits` are environment variables."""
        with FileLock(self.folder / ".job.lock"):  # an earlier sweep's job may still be in a cluster's queue
            earlier = Outcome.read(self.folder) or Outcome(self.key)
            if earlier.status is not None and earlier.results_key == self.key:
                return earlier
            start_s, stamp = perf_counter(), self.results_stamp()
            statuses = (self._attempt(limits) for _ in range(ATTEMPTS))
            status = next((status for status in statuses if status >= 0), None)
            has_results = status == 0 or self.results_stamp() not in (None, stamp)
            outcome = Outcome(self.key, self.key if has_results else earlier.results_key, status)
            if status is None:
                outcome = replace(outcome, status=1, reason=f"It was killed {ATTEMPTS} times; is memory short?")
            elif has_results and (edited := [path for path in self.sources if changed_s(path) > self.planned_s]):
                outcome = Outcome(self.key, "unknown", 1, f"{edited[0]} was edited after the sweep began.")
            elif status:
                outcome = replace(outcome, reason=self._complaint())
            return self.record(replace(outcome, seconds=round(perf_counter() - start_s, 1)))

    def results_stamp(self) -> int | None:
        """None unless the folder holds a whole set."""
        with suppress(OSError, ValueError, KeyError):
            is_whole = all(any(self.folder.glob(pattern)) for pattern in _RESULTS[self.words[0]])
            if is_whole and json.loads((path := self.folder / "run.json").read_bytes())["finished"]:
                return path.stat().st_mtime_ns
        return None

    def _attempt(self, limits: dict[str, str]) -> int:
        variables = os.environ | self.variables | limits
        variables |= {TETHER: str(os.getpid()), "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
        with (self.folder / LOG).open("wb") as log:
            words = [sys.executable, "-P", "-m", "crowdlab", *self.words]
            return subprocess.call(
                words, cwd=self.start_folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def _complaint(self) -> str:
        """The last line about damage, or else the last line: our message, or the end of a traceback."""
        text = (self.folder / LOG).read_bytes()[-_LOG_END_BYTES:].decode(errors="replace")
        lines = ["", *(line.strip() for line in text.strip().splitlines())]
        return ([line for line in lines if line.startswith(_DAMAGE)] or lines)[-1].removeprefix("crowdlab: ")
