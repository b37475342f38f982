"""`crowdlab run` on a source that has an end: from its start, or from where an earlier run stopped."""

import itertools
from pathlib import Path

from crowdlab.assembly import Settings, stage_from
from crowdlab.errors import UnfinishedError
from crowdlab.outputs import claiming
from crowdlab.outputs.continuing import continued
from crowdlab.outputs.run_folder import RunFolder
from crowdlab.outputs.summary import Summary
from crowdlab.outputs.terminal import progress_bar
from crowdlab.pipeline import Pipeline
from crowdlab.storage.fingerprints import array_key, content_key, key_of
from crowdlab.storage.model_files import digest
from crowdlab.video.source import Source, first_frame

_IDLE_KEYS = {
    *("out", "overwrite", "resume", "device", "workers", "data_root", "live", "overridden", "choices", "used_models"),
    *("weights", "models", "scene", "detections", "examples", "config_dir"),
}
"""They change no result, or are paths, whose content counts instead."""


def run_file(source: Source, pipeline: Pipeline, settings: Settings, folder: Path) -> tuple[Summary, int | None]:
    """The summary, and how many frames had been done before: None if the run was finished already."""
    inputs = _inputs(source, pipeline, settings)
    with claiming.locked(folder):
        record = claiming.earlier_record(folder, inputs) if settings["resume"] else None
        if record and record["finished"]:
            return Summary(problems=record["source"]["problems"]), None
        if record:
            progress = claiming.reopened(folder, inputs)
        else:
            paths = [Path(path) for path in (source.path, settings["detections"]) if path]
            progress = claiming.cleared(folder, inputs, paths, overwrite=settings["overwrite"])
        outputs, frames_before = RunFolder(folder, source, settings, pipeline, progress), progress.summary.frames
        try:
            with outputs, progress_bar() as bar:
                task = bar.add_task(source.name, total=source.expected_frames)
                for result in continued(pipeline, source, progress, folder / "tracks.txt"):
                    outputs.add(result)
                    bar.update(task, completed=result.frame.number)
            outputs.finish(stage_from(settings, "smoother"))
        except OSError as error:
            if not outputs.summary.frames:
                raise
            raise UnfinishedError(
                f"Cannot write to {folder}: {error.strerror}. The results so far are kept; "
                "make room, and add resume=true."
            ) from error
    return outputs.summary, frames_before


def _inputs(source: Source, pipeline: Pipeline, settings: Settings) -> dict[str, str]:
    """A key for each thing that results depend on. Moving or renaming a file changes none."""
    image, files = first_frame(source).image, getattr(source, "files", ())
    sizes = [file.stat().st_size for file in itertools.islice(files, 10) if file.exists()]
    contents = {
        "source": (source.expected_frames, sizes, image is None or array_key(image)),
        "scene": pipeline.scene.as_written(),
        "weights": {kind: digest(Path(settings["models"][kind])) for kind in settings["used_models"]},
        "examples": settings.get("examples") and content_key(Path(settings["examples"])),
        "detections": settings["detections"] and digest(Path(settings["detections"])),
    }
    chosen = {key: value for key, value in settings.items() if key not in _IDLE_KEYS}
    return {key: key_of(value) for key, value in (chosen | contents).items()}
