"""From settings to sources, stages and learners."""

import itertools
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from crowdlab.assembly.settings import Settings
from crowdlab.errors import InputError
from crowdlab.pipeline import STAGES, Pipeline
from crowdlab.scene import Scene
from crowdlab.segmentation.given import GivenDetections
from crowdlab.simulation.clip import BUILT_IN_SCENE, SimulatedClip
from crowdlab.video.opening import open_source
from crowdlab.video.source import Clock, Source

if TYPE_CHECKING:
    from crowdlab.training.learner import Learner

log = logging.getLogger(__name__)


def source_from(settings: Settings, location: str | Path | None) -> Source:
    """Without a location: the frames of the detections if there are any, else the built-in scene."""
    if location is not None:
        return open_source(location, settings["fps"])
    if not settings["detections"]:
        return SimulatedClip(replace(BUILT_IN_SCENE, seed=BUILT_IN_SCENE.seed + int(settings["seed"])))
    if not settings["fps"]:
        raise InputError("Detections without their video have no frame rate; give it, as in fps=25.")
    path = Path(settings["detections"])
    return Clock(path.name, GivenDetections(path).last_frame, settings["fps"])


def scene_from(settings: Settings) -> Scene:
    return Scene.read(Path(settings["scene"])) if settings.get("scene") else Scene()


def pipeline_from(settings: Settings, **replacements: Any) -> Pipeline:
    """A fresh pipeline, for one clip. `replacements` are ready-made parts, by their names in `Pipeline`."""
    parts: dict[str, Any] = {} if "scene" in replacements else {"scene": scene_from(settings)}
    if settings.get("detections"):
        parts["detector"] = GivenDetections(settings["detections"])
    parts |= replacements
    parts |= {name: stage_from(settings, name) for name in STAGES if name not in parts}
    if not getattr(parts["detector"], "finds_masks", True) and not getattr(parts["observer"], "reads_tracks", True):
        raise InputError("The paper's descriptors need the network's masks, and not boxes; add descriptors=default.")
    return Pipeline(**parts, draw=settings.get("draw", False))


def check_together(pipeline: Pipeline, source: Source) -> None:
    """Refuses parts that do not fit each other, before anything is written."""
    for frame in itertools.islice(source, 1):
        pipeline.scene.check_fits(frame)
    if pipeline.anomaly:
        pipeline.anomaly.judge(dict.fromkeys(pipeline.descriptors.meanings, 0.0))
    if isinstance(pipeline.detector, GivenDetections):
        last, frames = pipeline.detector.last_frame, source.expected_frames
        if frames and last > frames:
            log.warning("The detections run to frame %d, but %s has about %d frames.", last, source.name, frames)


def stage_from(settings: Settings, name: str, **values: Any) -> Any:
    """None for a stage that is switched off. `values` are further arguments for it."""
    if name == "detector":
        values |= {"device": settings["device"]}
        values |= {} if "model" in settings[name] else {"weights": Path(settings["models"]["network"])}
    if name == "anomaly":
        values |= {"path": Path(settings["models"]["anomaly"])}
        if not values["path"].exists():
            raise InputError(
                f"No model is shipped for classifier={settings['choices']['classifier']}; it is for `eval`."
            )
    with _explaining(name):
        return settings[name] and instantiate(settings[name], _convert_="all", _partial_=True)(**values)


def learner_from(settings: Settings, columns: list[str]) -> "Learner":
    """An unfitted selector and classifier, for rows with these columns."""
    from crowdlab.training.learner import Learner  # a run should not wait for scikit-learn

    def estimator(name: str, **offers: Any) -> Any:
        with _explaining(name):
            build = instantiate(settings[name], _convert_="all", _partial_=True)
            return build(**{key: value for key, value in offers.items() if key in signature(build).parameters})

    seeds = {"seed": settings["seed"], "random_state": settings["seed"]}
    # Selection fits hundreds of classifiers, which it can rank without their last, slow tuning.
    rough = estimator("classifier", columns=columns, tuning_steps=0, **seeds)
    selector = settings["selector"] and estimator("selector", estimator=rough, **seeds)
    return Learner(selector, estimator("classifier", columns=columns, **seeds), settings["seed"])


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (InstantiationException, TypeError, ValueError) as error:
        raise InputError(f"Cannot build the {name}: {str(error.__cause__ or error).splitlines()[0]}") from error
