"""From settings to sources, stages and learners."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from crowdlab.assembly.settings import Settings, is_exact
from crowdlab.errors import InputError
from crowdlab.pipeline import STAGES, Pipeline
from crowdlab.scene import Scene, read_scene
from crowdlab.segmentation.given import GivenDetections
from crowdlab.simulation.clip import BUILT_IN_SCENE, SimulatedClip
from crowdlab.video.opening import feed_at, open_feed, open_source
from crowdlab.video.source import Clock, Source, first_frame

if TYPE_CHECKING:
    from crowdlab.training.learner import Learner

log = logging.getLogger(__name__)


def source_from(settings: Settings, location: str | Path | None) -> Source:
    """Without a location: the frames of the detections if there are any, else the built-in scene."""
    if location is not None and (feed := feed_at(location)):
        if settings["detections"]:
            raise InputError(f"detections= go with a file, and {feed.name} is a stream; leave one of them out.")
        live = {key: value for key, value in settings["live"].items() if key != "segment_s"}
        return open_feed(feed, settings["fps"], **live)
    if location is not None:
        return open_source(location, settings["fps"])
    if not settings["detections"]:
        return SimulatedClip(replace(BUILT_IN_SCENE, seed=BUILT_IN_SCENE.seed + int(settings["seed"])))
    if not settings["fps"]:
        raise InputError("Detections without their video have no frame rate; give it, as in fps=25.")
    path = Path(settings["detections"])
    return Clock(path.name, GivenDetections(path).last_frame, settings["fps"])


def scene_from(settings: Settings) -> Scene:
    return read_scene(Path(settings["scene"])) if settings.get("scene") else Scene()


def pipeline_from(settings: Settings, offers: dict[str, Any] | None = None, **replacements: Any) -> Pipeline:
    """A fresh pipeline, for one clip. `replacements` are ready-made parts, by their names in `Pipeline`.

    Stages get those of the `offers` that they name.
    """
    parts: dict[str, Any] = {} if "scene" in replacements else {"scene": scene_from(settings)}
    if settings.get("detections"):
        if not settings["tracker"]:
            raise InputError("detections= are for a tracker, and these settings have none.")
        parts["detector"] = GivenDetections(settings["detections"])
    parts |= replacements
    # Passing frames over pays only for the network, and takes tracks to bridge them.
    can_carry = "detector" not in parts and parts.get("tracker", settings["tracker"])
    if is_exact(settings) or not (can_carry and settings.get("pace")):
        parts["pace"] = None
    for name in (name for name in STAGES if name not in parts):
        parts[name] = stage_from(settings, name, {"scene": parts["scene"]} | (offers or {}))
    if not getattr(parts["detector"], "finds_masks", True) and getattr(parts["observer"], "reads_masks", False):
        raise InputError("The paper's descriptors need the network's masks, and not boxes; add descriptors=default.")
    if "watchers" not in parts:
        offers = {"scene": parts["scene"], "names": getattr(parts["anomaly"], "actions", [])}
        offers |= {"matcher": stage_from(settings, "matcher")} if "matcher" in settings else {}
        wanted = {name: config for name, config in settings["watchers"].items() if config}
        parts["watchers"] = {name: _built(f"watcher {name}", config, offers) for name, config in wanted.items()}
    for name in (name for name, watcher in parts["watchers"].items() if not hasattr(watcher, "watch")):
        raise InputError(f"watchers.{name} needs a _target_ that has a watch(moment) method.")
    return Pipeline(**parts, draw=settings.get("draw", False))


def check_together(pipeline: Pipeline, source: Source) -> None:
    """Refuses parts that do not fit each other, before anything is written."""
    pipeline.scene.check_fits(first_frame(source))
    if not pipeline.trails and (pipeline.scene.zones or pipeline.scene.lines or pipeline.scene.ground):
        log.warning("This method follows no people, so of the scene file it applies only 'ignore'.")
    if pipeline.anomaly and pipeline.descriptors:
        pipeline.anomaly.judge(dict.fromkeys(pipeline.descriptors.meanings, 0.0))
    if isinstance(pipeline.detector, GivenDetections):
        last, frames = pipeline.detector.last_frame, source.expected_frames
        if frames and last > frames:
            log.warning("The detections run to frame %d, but %s has about %d frames.", last, source.name, frames)


def stage_from(settings: Settings, name: str, offers: dict[str, Any] | None = None, **values: Any) -> Any:
    """None for a stage that is switched off. It gets the `values`, and those of the `offers` that it names."""
    if not settings[name]:
        return None
    offers = {"device": settings["device"], "examples": settings.get("examples")} | (offers or {})
    offers |= {"may_cache": settings.get("privacy") != "aggregate", "is_exact": is_exact(settings)}
    offers |= {"keeps_results": settings.get("cache", False)}
    if name == "detector" and "network" in settings["used_models"]:
        values |= {"device": settings["device"], "weights": Path(settings["models"]["network"])}
        if (settings.get("counter") or {}).get("density_alone"):  # patches would make its total a few percent too low
            values |= {"patching": None}
    if name == "anomaly" and (kind := settings.get("anomaly_kind", "anomaly")):
        offers |= {"interval_s": (settings["observer"] or {}).get("interval_s")}
        values = values or {"path" if kind == "anomaly" else "model": _fitted(settings, kind)}
    return _built(name, settings[name], offers, **values)


def _fitted(settings: Settings, kind: str) -> Path:
    if (path := Path(settings["models"][kind])).exists():
        return path
    method, classifier = settings["choices"]["method"], settings["choices"]["classifier"]
    if "trainer" in settings:
        raise InputError(
            f"method={method} needs weights=MODEL, from crowdlab train method={method} data=FOLDER out=MODEL."
        )
    raise InputError(f"No model is shipped for classifier={classifier}; it is for `eval`.")


def _built(name: str, config: dict[str, Any], offers: dict[str, Any], **values: Any) -> Any:
    with _explaining(name):
        build = instantiate(config, _convert_="all", _partial_=True)
        named = signature(build).parameters.keys() - config.keys()
        return build(**{key: offers[key] for key in offers.keys() & named} | values)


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
