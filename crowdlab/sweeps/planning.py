"""Gives each job of a sweep its folder, and finds those that are done already."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import time

from crowdlab.assembly import Settings, settings_from
from crowdlab.assembly.composing import config_files
from crowdlab.errors import verdict_on
from crowdlab.evaluation.keys import inputs_key
from crowdlab.evaluation.running import load_data
from crowdlab.outputs.folders import folder_name
from crowdlab.storage.code_keys import code_files, saved_code_key
from crowdlab.storage.fingerprints import changed_s, content_key, data_key, key_of
from crowdlab.sweeps.expanding import PLACE_KEYS, by_key
from crowdlab.sweeps.jobs import Job, Outcome

_DATA_KEYS = ("benchmark", "data", "data_root", "fps", "class_map", "points", "empty_frames")
_PLAIN_NAME = re.compile(r"[a-z0-9_.-]{1,70}")


def default_folder(command: str, words: list[str]) -> Path:
    """The same words give the same one, so that a sweep which is run again finds its jobs."""
    return Path("runs", f"{command}-sweep-{key_of(_telling(words))[:6]}")


@dataclass
class Plan:
    root: Path
    waiting: list[tuple[Job, Outcome]] = field(default_factory=list)
    settled: list[tuple[Job, Outcome]] = field(default_factory=list)
    """Those that are done, and those that cannot begin."""
    devices: set[str] = field(default_factory=set)
    _data_keys: dict[str, str] = field(default_factory=dict)
    _sources: dict[tuple[Path, ...], tuple[Path, ...]] = field(default_factory=dict)

    def add_each(self, command: str, jobs: list[list[str]]) -> None:
        """Of `eval` or `train`. One seed of every job goes first, so that the others find its work in the cache."""
        common, turns = set.intersection(*map(set, jobs)), Counter[tuple[str, ...]]()

        def turn(words: list[str]) -> int:
            turns[kin := tuple(word for word in words if not word.startswith("seed="))] += 1
            return turns[kin]

        for words in sorted(jobs, key=turn):
            title = " ".join([word for word in words if word not in common] or _telling(words))
            job = Job(title, [command, *words], (self.root / _name(words)).absolute())
            try:
                settings = settings_from(words, command)
                self._add(job, settings, self._data_key(settings))
            except Exception as error:  # a user's own loader may raise anything
                self._refuse(job, error)

    def add_source(self, path: Path, name: str, words: list[str], settings: Settings) -> None:
        """Of `run`."""
        job = Job(str(path), ["run", str(path.absolute()), *words], (self.root / name).absolute())
        self._add(job, settings, data_key(path) if path.exists() else "")

    def _add(self, job: Job, settings: Settings, data: str) -> None:
        command, earlier = job.words[0], Outcome.read(job.folder)
        key = key_of(inputs_key(settings, data), saved_code_key(settings))
        held = earlier.results_key if earlier and job.results_stamp() else None
        if earlier and held == key and not settings["overwrite"]:
            outcome = replace(earlier, key=key)
            self.settled.append((job, replace(outcome, status=int(outcome.is_partial))))
            if earlier.key != key:
                job.record(outcome)
            return
        # Scores are quick to get back, so they alone are replaced when they go stale.
        if held and command != "eval" and not settings["overwrite"]:
            advice = "holds results from other data, weights or code; to replace them, add overwrite=true."
            self.settled.append((job, Outcome(key, held, 2, f"{job.folder} {advice}")))
            return
        is_anew = settings["overwrite"] or (
            earlier and (command == "eval" or (command == "run" and earlier.key != key))
        )
        more = ["overwrite=true"] if is_anew else ["resume=true"] * (command == "run")
        sources = (*code_files(settings), *config_files(settings["config_dir"]))
        sources = self._sources.setdefault(sources, sources)  # so that jobs share one copy
        planned_s = max(time(), *map(changed_s, sources))  # a file server's clock may be ahead
        job = Job(job.title, [*job.words, *more, f"out={job.folder}"], job.folder, key, sources, planned_s)
        self.waiting.append((job, Outcome(key, held)))
        self.devices.add(settings["device"])

    def _refuse(self, job: Job, error: Exception) -> None:
        earlier = Outcome.read(job.folder)
        outcome = Outcome("", earlier.results_key if earlier else None, *verdict_on(error))
        self.settled.append((job, job.record(outcome) if earlier else outcome))

    def _data_key(self, settings: Settings) -> str:
        which = key_of([settings.get(key) for key in _DATA_KEYS], settings["choices"]["benchmark"])
        if which not in self._data_keys:
            has_own_reader = "trainer" in settings and settings.get("data")
            self._data_keys[which] = content_key(Path(settings["data"]) if has_own_reader else load_data(settings))
        return self._data_keys[which]


def _telling(words: list[str]) -> list[str]:
    return sorted(word for word in words if word.partition("=")[0] not in PLACE_KEYS)


def _name(words: list[str]) -> str:
    """From the job's own words alone, so that a sweep can grow. A hash tells apart what a folder's name cannot."""
    name = "_".join(f"{key}-{value}" for key, value in by_key(_telling(words)).items())
    return name if _PLAIN_NAME.fullmatch(name) else f"{folder_name(name)[:63]}-{key_of(_telling(words))[:6]}"
