"""`crowdlab run`: analyses each source into a run folder."""

import logging
from collections import Counter
from pathlib import Path
from time import perf_counter

from crowdlab.assembly import Settings, check_together, pipeline_from, settings_from, source_from, stage_from
from crowdlab.errors import InputError
from crowdlab.outputs.folders import check_free, new_folder
from crowdlab.outputs.run_folder import RunFolder
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.terminal import console, progress_bar
from crowdlab.segmentation.hosting import NetworkHost
from crowdlab.video.source import Source

log = logging.getLogger(__name__)

_SHOWN_LINES = 5


def command(locations: list[str], overrides: list[str]) -> int:
    """The exit status."""
    settings = settings_from(overrides)
    if settings["detections"] and len(locations) > 1:
        raise InputError("A detections file belongs to one source; run each source by itself.")
    if settings["masks"] and (settings["detections"] or not settings["detector"] or "model" in settings["detector"]):
        raise InputError("masks=true needs the network, which this method, detections= or detector=hub leaves out.")
    pictures = [key for key in ("render", "masks", "draw") if settings[key] and key in settings["overridden"]]
    if settings["privacy"] == "aggregate" and pictures:
        raise InputError(f"privacy=aggregate writes no pictures, so it cannot go with {pictures[0]}=true.")
    if settings["draw"] and settings["blur"]:
        raise InputError("draw=true shows people unblurred, so it cannot go with blur=true; leave one of them out.")
    if len(locations) > 1:
        from crowdlab.commands.run_many import run_many  # one source should not wait for joblib

        return run_many(_analyse, locations, settings)
    status, summary = _analyse(locations[0] if locations else None, settings, settings["out"])
    console().print(summary)
    return status


def _analyse(
    location: str | None, settings: Settings, out: str | Path | None, host: NetworkHost | None = None
) -> tuple[int, str]:
    source = source_from(settings, location)
    folder = Path(out or new_folder(Path(source.name).stem))
    try:
        check_free(folder, "run", overwrite=settings["overwrite"])
        pipeline = pipeline_from(settings, {"host": host})
        check_together(pipeline, source)
        pipeline.drop_unread_descriptors()
        start_s = perf_counter()
        outputs = RunFolder(folder, source, settings, pipeline, stage_from(settings, "smoother"))
        with outputs, progress_bar() as progress:
            for result in progress.track(pipeline.run(source), source.expected_frames, description=source.name):
                outputs.add(result)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    if settings["draw"] and not (folder / "stages.mp4").exists():
        log.warning("draw=true drew nothing, since only the paper's stages draw; add method=paper.")
    return 1 if source.problems else 0, _in_words(source, outputs.summary, perf_counter() - start_s, folder)


def _in_words(source: Source, summary: Summary, elapsed_s: float, folder: Path) -> str:
    rate_fps = summary.frames / elapsed_s
    tracks = "" if summary.tracks is None else f", in {summary.tracks} tracks"
    kinds = Counter(event.kind for event in summary.events)
    lines = [
        f"{source.name}: {summary.frames} frames, {summary.duration_s:.1f} s, analysed at {rate_fps:.0f} fps",
        *[f"  People: {summary.mean_count:.1f} on average, {summary.peak_count:.0f} at most{tracks}"]
        * summary.has_count,
        f"  Events: {', '.join(f'{count} {kind}' for kind, count in kinds.items()) or 'none'}",
        *(f"    {e.start_s:.1f}-{e.end_s:.1f} s  {e.kind}, {e.reason}" for e in summary.alerts[:_SHOWN_LINES]),
        *(f"  Damage: {problem}" for problem in source.problems[-_SHOWN_LINES:]),
        f"  Report: {(folder / 'report.html').resolve()}",
    ]
    return "\n".join(lines)
