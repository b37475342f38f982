"""`crowdlab cache fill`: downloads and computes beforehand what the jobs of a command will need."""

from crowdlab.assembly import Settings, is_for_launcher, settings_from, stage_from
from crowdlab.benchmarks.clips import ClipSet
from crowdlab.errors import one_of, status_of, verdict_on
from crowdlab.evaluation.frame_table import FrameTable
from crowdlab.evaluation.running import evaluate, is_seeded, load_data, scorer_of
from crowdlab.outputs.terminal import console
from crowdlab.recipes.course import is_from_encoder, starting_network
from crowdlab.storage.hub import hub_detector, hub_encoder
from crowdlab.sweeps.expanding import by_key, expanded


def command(words: list[str], overrides: list[str]) -> int:
    """It takes a sweep's own words."""
    one_of("The command to fill the cache for", name := " ".join(words) or "eval", ("eval", "train", "adapt", "run"))
    one_of("compute", compute := by_key(overrides).get("compute", "true").lower(), ("true", "false"))
    jobs = expanded([o for o in overrides if not is_for_launcher(o) and not o.startswith(("compute=", "out="))])
    statuses = []
    for job in jobs:
        try:
            _download(settings := settings_from(job, name))
            if name == "eval" and compute == "true":
                _compute(settings)
            elif "benchmark" in settings and "trainer" not in settings:
                load_data(settings)  # which says if any is missing
            console().print(f"Ready: crowdlab {name} {' '.join(job)}")
            statuses.append(0)
        except Exception as error:  # a user's own stage may raise anything
            status, reason = verdict_on(error)
            statuses.append(status)
            console(stderr=True).print(f"crowdlab: {' '.join(job)}: {reason}")
    return status_of(statuses)


def _download(settings: Settings) -> None:
    stage_from(settings, "detector")  # which exports our network, or downloads a hub's
    if "teacher" in settings:
        hub_detector(settings["teacher"])
    if model := (settings.get("matcher") or {}).get("model"):
        hub_encoder(model)
    if is_from_encoder(settings):
        starting_network(settings)


def _compute(settings: Settings) -> None:
    """All that comes before the seed."""
    if is_seeded(scorer_of(settings)) and isinstance(data := load_data(settings), ClipSet):
        FrameTable.of(data.clips, data.classes, settings)
    else:
        evaluate(settings)
