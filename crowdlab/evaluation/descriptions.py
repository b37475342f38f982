"""Descriptor rows of labelled clips. They are kept between runs, so a new seed or learner costs only its fitting."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.evaluation.baselines import mean_flow
from crowdlab.storage.cache import cached_arrays
from crowdlab.storage.fingerprints import code_key, data_key, key_of
from crowdlab.storage.model_files import digest
from crowdlab.training.description import Description

_LATER_CODE = (
    "cli.py",
    "commands",
    "reproduction",
    "recipes",
    "outputs",
    "downloads",
    "selection",
    "classifiers",
    "metrics",
    "events",
    "matching",
)


def described(clip: LabelledClip, settings: Settings) -> tuple[Description, list[str]]:
    """The rows, and any damage that reading the clip met."""
    reads_tracks = getattr(stage_from(settings, "observer"), "reads_tracks", True)
    tracking, idle = ["verifier", "splitter", "tracker"], ["counter", "anomaly", "trails"]
    used = ["preprocessor", "detector", "observer", "descriptors", *(tracking if reads_tracks else ())]

    def compute() -> dict[str, np.ndarray]:
        left_out: dict[str, Any] = dict.fromkeys(idle if reads_tracks else idle + tracking)
        pipeline = pipeline_from(settings, scene=clip.scene, watchers={}, **left_out)
        description = Description.of(pipeline.run(clip.frames()), columns)
        return asdict(description) | {"problems": np.array(clip.source.problems, str)}

    stages = {name: settings[name] for name in used} | {
        "exact": settings.get("exact", True),
        "pace": settings.get("pace"),
    }
    network = digest(Path(settings["models"]["network"])), settings["device"]
    # Keys are sorted, so the order of the columns is added.
    columns = list(stage_from(settings, "descriptors").meanings)
    key = key_of(_clip_key(clip), stages, columns, network, code_key(stages, without=_LATER_CODE))
    arrays = cached_arrays("descriptions", key, compute)
    problems = arrays.pop("problems").tolist()
    return Description(**arrays), problems


def flow_baseline(clip: LabelledClip) -> np.ndarray:
    """The trivial score of each frame read."""
    key = key_of(_clip_key(clip), code_key({}, without=_LATER_CODE))
    return cached_arrays("mean_flow", key, lambda: {"flow": mean_flow(map(clip.scene.blank, clip.frames()))})["flow"]


def _clip_key(clip: LabelledClip) -> str:
    files = [data_key(file) for file in getattr(clip.source, "files", ())]
    source = files or repr(getattr(clip.source, "scenario", clip.source))
    return key_of(
        source, clip.source.fps, clip.first_frame, len(clip.labels), clip.min_gap_s, bool(clip.reframe), clip.scene
    )
