"""Descriptor rows of labelled clips. They are kept between runs, so a new seed or learner costs only its fitting."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.devices import device_for
from crowdlab.evaluation.baselines import mean_flow
from crowdlab.storage.cache import Arrays, cached_arrays
from crowdlab.storage.code_keys import code_key, outside_targets
from crowdlab.storage.fingerprints import content_key
from crowdlab.training.description import Description

_LATER_CODE = ("recipes", "outputs", "selection", "classifiers", "metrics", "events", "matching")


def described(clip: LabelledClip, settings: Settings) -> tuple[Description, list[str]]:
    """The rows, and any damage that reading the clip met."""
    is_extended = any(outside_targets(settings["descriptors"]))
    reads_tracks = is_extended or getattr(stage_from(settings, "observer"), "reads_tracks", True)
    tracking, idle = ["verifier", "splitter", "tracker"], ["counter", "anomaly", "trails"]
    used = ["preprocessor", "pace", "detector", "observer", "descriptors", *(tracking if reads_tracks else ())]

    def compute() -> Arrays:
        left_out: dict[str, Any] = dict.fromkeys(idle if reads_tracks else idle + tracking)
        pipeline = pipeline_from(settings, scene=clip.scene, watchers={}, **left_out)
        description = Description.of(pipeline.run(clip.frames()), list(stage_from(settings, "descriptors").meanings))
        return asdict(description) | {"problems": np.array(clip.source.problems, str)}

    stages = {name: settings.get(name) for name in used} | {"exact": settings.get("exact", True)}
    network = Path(settings["models"]["network"]), device_for(settings["device"])
    arrays = _kept("descriptions", compute, clip, settings, stages, network)
    problems = arrays.pop("problems").tolist()
    return Description(**arrays), problems


def flow_baseline(clip: LabelledClip, settings: Settings) -> np.ndarray:
    """The trivial score of each frame read."""

    def compute() -> Arrays:
        return {"flow": mean_flow(map(clip.scene.blank, clip.frames()))}

    return _kept("mean_flow", compute, clip, settings, {})["flow"]


def _kept(
    kind: str, compute: Callable[[], Arrays], clip: LabelledClip, settings: Settings, stages: Settings, *more: Any
) -> Arrays:
    if not settings.get("cache", True):
        return compute()
    footage = replace(clip, name="", place="", labels=np.array(len(clip.labels)))
    # A user's loader may bring a source or a reframing of its own.
    code = code_key([stages, settings.get("benchmark")], without=_LATER_CODE)
    return cached_arrays(kind, content_key(footage, stages, more, code), compute)
