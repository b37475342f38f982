"""`crowdlab run` on a camera: events are printed as they happen, and outputs roll into a run folder per segment."""

import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from crowdlab.assembly import Settings, stage_from
from crowdlab.errors import UnfinishedError
from crowdlab.outputs.event_lines import EventLines
from crowdlab.outputs.folders import claimed_folder
from crowdlab.outputs.progress import Progress
from crowdlab.outputs.run_folder import RunFolder
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.terminal import console
from crowdlab.pipeline import Pipeline
from crowdlab.records import FrameResult
from crowdlab.video.source import Source

Wording = Callable[[Source, Summary, float, Path], str]


def run_live(source: Source, pipeline: Pipeline, settings: Settings, folder: Path, in_words: Wording) -> int:
    """The exit status. Being stopped is how such a run ends, so it is 1 only if pictures were lost or damaged."""
    lines = EventLines(source.name, is_anonymous=settings["privacy"] == "aggregate")
    smoother, is_whole = stage_from(settings, "smoother"), True

    def finish(outputs: RunFolder) -> None:
        nonlocal is_whole
        outputs.finish(smoother)
        summary = outputs.summary
        is_whole &= not summary.problems and not any(event.kind in ("outage", "frozen") for event in summary.events)
        console(stderr=True).print(in_words(source, summary, summary.frames / summary.duration_s, outputs.folder))

    folder.mkdir(parents=True, exist_ok=True)
    console(stderr=True).print(f"Watching {source.name}, into {folder.resolve()}. Ctrl-C stops.")
    finishing: list[Future[None]] = []
    try:
        # Finishing a segment takes seconds, for which the camera does not wait.
        with ThreadPoolExecutor(1) as finisher, suppress(KeyboardInterrupt):
            for _, results in itertools.groupby(
                pipeline.run(source), _segment_numbering(settings["live"]["segment_s"])
            ):
                outputs = _segment((first := next(results)), source, pipeline, settings, folder)
                try:
                    with outputs:
                        for result in itertools.chain([first], results):
                            lines.add(result.frame, result.events)
                            outputs.add(result)
                finally:
                    del source.problems[: len(outputs.summary.problems)]
                    finishing = [job for job in finishing if not job.done() or job.exception()]
                    finishing += [finisher.submit(finish, outputs)] if outputs.summary.frames else []
                _raise_failure(job for job in finishing if job.done())
        _raise_failure(iter(finishing))
    except OSError as error:
        raise UnfinishedError(
            f"Cannot write the results: {error.strerror}. Those so far are kept in {folder}."
        ) from error
    finally:
        with suppress(BrokenPipeError):
            lines.close()
    return int(not is_whole)


def _segment_numbering(segment_s: float) -> Callable[[FrameResult], float]:
    """An outage stays in the segment where it began, so that each has frames."""
    number = 0.0

    def number_of(result: FrameResult) -> float:
        nonlocal number
        number = number if result.frame.is_outage else result.frame.time_s // segment_s
        return number

    return number_of


def _segment(first: FrameResult, source: Source, pipeline: Pipeline, settings: Settings, root: Path) -> RunFolder:
    folder = claimed_folder(f"{first.frame.utc:%Y%m%dT%H%M%SZ}", root)
    return RunFolder(folder, source, settings, pipeline, Progress({}, summary=Summary(start_s=first.frame.time_s)))


def _raise_failure(jobs: Iterator[Future[None]]) -> None:
    for job in jobs:
        job.result()
