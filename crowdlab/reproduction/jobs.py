"""The evaluations behind the tables: each is done once, kept in a folder of its own, and found there again."""

import json
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from crowdlab.assembly import Settings, settings_from
from crowdlab.errors import InputError
from crowdlab.evaluation.keys import inputs_key
from crowdlab.evaluation.running import evaluate
from crowdlab.evaluation.saving import save
from crowdlab.outputs.folders import folder_name
from crowdlab.storage.code_keys import saved_code_key
from crowdlab.storage.fingerprints import data_key, key_of

Metrics = dict[str, Any]
"""As `metrics.json` holds them."""

_SEEDED_BENCHMARKS = ("umn", "med")


@dataclass(frozen=True)
class Job:
    """The words that follow `crowdlab eval`."""

    words: str

    @property
    def benchmark(self) -> str:
        return self.words.split()[0].removeprefix("benchmark=")

    @property
    def shared_rows(self) -> str | None:
        """The same for jobs that read the same cached descriptor rows. None for a job that reads none."""
        words = (word for word in self.words.split() if word.startswith(("benchmark", "method", "descriptors")))
        return " ".join(words) if self.benchmark in _SEEDED_BENCHMARKS else None

    def for_seeds(self, seeds: list[int]) -> list["Job"]:
        """Counting, tracking and segmentation draw nothing by chance, so one run stands for every seed."""
        return [Job(f"{self.words} seed={seed}") for seed in seeds] if self.benchmark in _SEEDED_BENCHMARKS else [self]


@dataclass(frozen=True)
class Workshop:
    """Where jobs are done, and on what."""

    folder: Path
    data_root: str
    device: str
    data_keys: dict[str, str]
    """By benchmark."""

    @classmethod
    def of(cls, settings: Settings, folder: Path, benchmarks: list[str]) -> "Workshop":
        root = settings["data_root"]
        return cls(folder, root, settings["device"], {name: data_key(Path(root, name)) for name in benchmarks})

    def finished(self, job: Job) -> Metrics | None:
        """Its metrics, unless the code, the settings, the weights or the data have changed since."""
        try:
            record, metrics = (
                json.loads((self.place_of(job) / name).read_bytes()) for name in ("run.json", "metrics.json")
            )
        except (OSError, ValueError):
            return None
        return metrics if record.get("key") == self._key(job, self._settings(job)) else None

    def do(self, job: Job) -> tuple[Job, float, Metrics | str]:
        """The job, the seconds that it took, and its metrics or why it failed."""
        start_s = perf_counter()
        try:
            settings = self._settings(job)
            key, evaluation = self._key(job, settings), evaluate(settings)
        except InputError as error:
            return job, perf_counter() - start_s, str(error)
        metrics = save(
            evaluation, settings, self.place_of(job), key=key, seconds=round(seconds := perf_counter() - start_s, 1)
        )
        return job, seconds, metrics

    def place_of(self, job: Job) -> Path:
        return self.folder / "jobs" / folder_name(job.words.removeprefix("benchmark=").replace("=", "-"))

    def _settings(self, job: Job) -> Settings:
        return settings_from(
            [*job.words.split(), f"data_root={self.data_root}", f"device={self.device}", "workers=1"], "eval"
        )

    def _key(self, job: Job, settings: Settings) -> str:
        return key_of(inputs_key(settings, self.data_keys[job.benchmark]), saved_code_key(settings))
