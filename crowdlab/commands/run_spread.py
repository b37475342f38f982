"""`crowdlab run` with a launcher: each source is a job."""

from pathlib import Path

from crowdlab.assembly import Settings
from crowdlab.errors import InputError
from crowdlab.outputs.folders import distinct_names
from crowdlab.sweeps.planning import Plan, default_folder
from crowdlab.sweeps.supervising import carry_out
from crowdlab.video.opening import feed_at


def run_spread(locations: list[str], overrides: list[str], for_launcher: list[str], settings: Settings) -> int:
    if not locations or any(map(feed_at, locations)):
        raise InputError("A launcher takes video files or folders, as in crowdlab run videos/ hydra/launcher=ray.")
    words = [override for override in overrides if not override.startswith("out=")]
    folders = sorted({str(Path(location).resolve().parent) for location in locations})
    plan = Plan(Path(settings["out"] or default_folder("run", words + folders)))
    for location, name in zip(locations, distinct_names(locations), strict=True):
        plan.add_source(Path(location), name, words, settings)
    return carry_out(plan, for_launcher, settings["config_dir"])
