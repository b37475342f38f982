"""`crowdlab run`: analyses each source into a run folder."""

import logging
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from crowdlab.assembly import Settings, check_together, is_for_launcher, pipeline_from, settings_from, source_from
from crowdlab.errors import InputError
from crowdlab.outputs.folders import claimed_folder, latest_folder
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.terminal import console
from crowdlab.video.opening import feed_at, videos_in
from crowdlab.video.source import Source

if TYPE_CHECKING:
    from crowdlab.segmentation.hosting import NetworkHost

log = logging.getLogger(__name__)

_SHOWN_LINES = 5


def command(locations: list[str], overrides: list[str]) -> int:
    """The exit status."""
    for_launcher = list(filter(is_for_launcher, overrides))
    settings = settings_from(overrides := [override for override in overrides if override not in for_launcher])
    given, locations = locations, [path for place in locations for path in videos_in(place) or [place]]
    _check(locations, settings)
    if for_launcher:
        from crowdlab.commands.run_spread import run_spread

        return run_spread(locations, overrides, for_launcher, settings)
    if len(locations) > 1 or locations != given:
        from crowdlab.commands.run_many import run_many  # one source should not wait for joblib

        return run_many(_analyse, locations, settings)
    status, summary = _analyse(locations[0] if locations else None, settings, settings["out"])
    if summary:
        console().print(summary)
    return status


def _check(locations: list[str], settings: Settings) -> None:
    if settings["detections"] and len(locations) > 1:
        raise InputError("A detections file belongs to one source; run each source by itself.")
    if len(locations) > 1 and (feed := next(filter(None, map(feed_at, locations)), None)):
        raise InputError(f"{feed.name} is a stream or a camera; give each of those a command of its own.")
    if settings["masks"] and (settings["detections"] or not settings["detector"] or "model" in settings["detector"]):
        raise InputError("masks=true needs the network, which this method, detections= or detector=hub leaves out.")
    pictures = [key for key in ("render", "masks", "draw") if settings[key] and key in settings["overridden"]]
    if settings["privacy"] == "aggregate" and pictures:
        raise InputError(f"privacy=aggregate writes no pictures, so it cannot go with {pictures[0]}=true.")
    if settings["draw"] and settings["blur"]:
        raise InputError("draw=true shows people unblurred, so it cannot go with blur=true; leave one of them out.")
    if settings["resume"] and settings["overwrite"]:
        raise InputError("resume=true keeps what overwrite=true would replace; leave one of them out.")


def _analyse(
    location: str | None, settings: Settings, out: str | Path | None, host: "NetworkHost | None" = None
) -> tuple[int, str]:
    source = source_from(settings, location)
    pipeline = pipeline_from(settings, {"host": host})
    check_together(pipeline, source)
    pipeline.drop_unread_descriptors()
    from crowdlab.commands import run_file, run_live  # a refusal should not wait for SciPy

    stem, start_s = Path(source.name).stem if source.path else source.name, perf_counter()
    try:
        folder = Path(out or (settings["resume"] and latest_folder(stem)) or claimed_folder(stem))
        if getattr(source, "is_live", False):
            return run_live.run_live(source, pipeline, settings, folder, _in_words), ""
        summary, frames_before = run_file.run_file(source, pipeline, settings, folder)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or out}: {error.strerror}. Choose another out=.") from error
    if frames_before is None:
        return int(bool(summary.problems)), f"{source.name}: already finished, in {folder}"
    if settings["draw"] and not (folder / "stages.mp4").exists():
        log.warning("draw=true drew nothing, since only the paper's stages draw; add method=paper.")
    rate_fps = (summary.frames - frames_before) / (perf_counter() - start_s)
    return int(bool(summary.problems)), _in_words(source, summary, rate_fps, folder)


def _in_words(source: Source, summary: Summary, rate_fps: float, folder: Path) -> str:
    tracks = "" if summary.tracks is None else f", in {summary.tracks} tracks"
    kinds, unshown = Counter(event.kind for event in summary.events), len(summary.problems) - _SHOWN_LINES
    lines = [
        f"{source.name}: {summary.frames} frames, {summary.duration_s:.1f} s, analysed at {rate_fps:.0f} fps",
        *[f"  People: {summary.mean_count:.1f} on average, {summary.peak_count:.0f} at most{tracks}"]
        * summary.has_count,
        f"  Events: {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}",
        *(f"    {e.start_s:.1f}-{e.end_s:.1f} s  {e.kind}, {e.reason}" for e in summary.alerts[:_SHOWN_LINES]),
        *[f"  Damage: {unshown} earlier problems, which run.json lists"] * (unshown > 0),
        *(f"  Damage: {problem}" for problem in summary.problems[-_SHOWN_LINES:]),
        f"  Report: {(folder / 'report.html').resolve()}",
    ]
    return "\n".join(lines)
