"""Hands jobs to one of Hydra's launchers."""

import itertools
import os
import pickle
import re
import sys
import uuid
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.types import HydraContext, RunMode
from joblib import effective_n_jobs

from crowdlab.assembly.composing import config_loader, is_number
from crowdlab.errors import InputError, missing_extra
from crowdlab.interruptions import end_with_parent
from crowdlab.storage.atomic import write_bytes
from crowdlab.sweeps.allowance import ClusterAllowance, LocalAllowance
from crowdlab.sweeps.jobs import Job, Outcome

_PICK = re.compile(r"(?:hydra/)?launcher=(.*)")
_EXTRAS = {"joblib": "joblib", "ray": "ray", "submitit_slurm": "slurm", "submitit_local": "slurm"}


@dataclass(frozen=True)
class Launcher:
    overrides: list[str]
    folder: Path
    """For the launcher's own files."""
    config_dir: str | None
    device: str

    def check(self) -> None:
        with config_loader(self.config_dir, self.overrides) as loader:
            self._config(loader)

    def launch(self, jobs: list[Job]) -> list[Outcome]:
        """Raises whatever the launcher does if it loses a worker."""
        with config_loader(self.config_dir, self.overrides) as loader, TemporaryDirectory() as locks:
            if "ray" in (config := self._config(loader)).hydra.launcher:
                _keep_ray_private(config.hydra.launcher.ray.init.get("address") or os.environ.get("RAY_ADDRESS"))
            # In a file, since a launcher sends its task anew with every job.
            write_bytes(listing := self.folder.absolute() / f"jobs-{uuid.uuid4().hex}.pickle", pickle.dumps(jobs))
            task = partial(_do, listing, self._allowance(config, len(jobs), Path(locks)), os.getpid())
            launcher = Plugins.instance().instantiate_launcher(HydraContext(loader, Callbacks(config)), task, config)
            try:
                return [run.return_value for run in launcher.launch([[f"job={n}"] for n in range(len(jobs))], 0)]
            finally:
                if ray := sys.modules.get("ray"):
                    ray.shutdown()

    def _config(self, loader: Any) -> Any:
        name = ["basic", *(pick[1] for pick in map(_PICK.fullmatch, self.overrides) if pick)][-1]
        if name in _EXTRAS and name not in loader.get_group_options("hydra/launcher"):
            raise missing_extra(f"hydra/launcher={name}", _EXTRAS[name])
        overrides = [f"hydra/launcher={name}", f"launcher={name}", *itertools.filterfalse(_PICK.match, self.overrides)]
        place = QuotedString(self.folder.absolute().as_posix().replace("${", r"\${"), Quote.single).with_quotes()
        gpus = ["gpus=1"] * (self.device == "cuda")
        config = loader.load_configuration("sweep", [*gpus, *overrides, f"hydra.sweep.dir={place}"], RunMode.MULTIRUN)
        if not isinstance(config.jobs_per_gpu, int) or config.jobs_per_gpu < 1:
            raise InputError(f"jobs_per_gpu must be a whole number from 1 up, not '{config.jobs_per_gpu}'.")
        if config.gpus is not None and not (is_number(config.gpus) and config.gpus >= 0):
            raise InputError(f"gpus must be a number from 0 up, not '{config.gpus}'.")
        return config

    def _allowance(self, config: Any, jobs: int, locks: Path) -> LocalAllowance | ClusterAllowance:
        given = config.allowance
        if not given.is_local:
            return ClusterAllowance(given.cores, bool(given.has_gpu))
        at_once = min(jobs, effective_n_jobs(given.jobs or -1))
        return LocalAllowance.of(at_once, given.cores, self.device, config.jobs_per_gpu, locks)


def _keep_ray_private(address: str | None) -> None:
    """A cluster that Ray starts by itself would report usage, and take anyone's jobs on every network interface."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address in (None, "", "local"):
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # despite its name, it means loopback under any system


def _do(listing: Path, allowance: LocalAllowance | ClusterAllowance, sweep_id: int, config: Any) -> Outcome:
    if isinstance(allowance, LocalAllowance) and os.getpid() != sweep_id:
        end_with_parent()
    try:
        with allowance.taken() as limits:
            return pickle.loads(listing.read_bytes())[config.job].do(limits)
    except OSError as error:
        reason = f"Its node cannot use {error.filename}: {error.strerror}. Every node must share the sweep's folders."
        return Outcome("", status=1, reason=reason)
