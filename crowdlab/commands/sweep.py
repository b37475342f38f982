"""`crowdlab eval -m` and `crowdlab train -m`: a job for each combination of settings."""

import shlex
from pathlib import Path

from crowdlab.assembly import is_for_launcher
from crowdlab.errors import InputError, only_settings
from crowdlab.outputs.terminal import console
from crowdlab.sweeps.expanding import by_key, expanded
from crowdlab.sweeps.planning import Plan, default_folder
from crowdlab.sweeps.supervising import carry_out


def command(name: str, words: list[str], overrides: list[str]) -> int:
    only_settings(words, f"{name} -m benchmark=ucsd,mall")
    given = by_key(overrides)
    swept = [o for o in overrides if not is_for_launcher(o) and not o.startswith("out=")]
    if given.get("check_only") not in (None, "false"):
        raise InputError("check_only=true needs no sweep; leave -m out.")
    plan = Plan(Path(given.get("out") or given.get("hydra.sweep.dir") or default_folder(name, swept)).expanduser())
    plan.add_each(name, expanded(swept))
    for_launcher = [o for o in overrides if is_for_launcher(o) and not o.startswith("hydra.sweep.dir=")]
    status = carry_out(plan, for_launcher, given.get("config_dir") and str(Path(given["config_dir"]).expanduser()))
    if plan.root.exists():
        console().print(f"For the table: crowdlab table {shlex.quote(plan.root.as_posix())}")
    return status
