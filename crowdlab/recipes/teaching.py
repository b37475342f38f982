"""Carries a course out: fits the models, scores them before and after, and publishes them."""

import shutil
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

import torch

from crowdlab.assembly import Settings, with_models
from crowdlab.evaluation import own_anomalies
from crowdlab.evaluation.result import Evaluation, joined
from crowdlab.evaluation.saving import FORMAT_VERSION
from crowdlab.outputs.folders import write_json, write_record
from crowdlab.recipes.anomalies import check_learnable, fit_anomalies
from crowdlab.recipes.course import Course, Lesson, is_from_encoder
from crowdlab.recipes.model_folder import ModelFolder
from crowdlab.storage.fingerprints import key_of
from crowdlab.storage.model_files import SHIPPED_MODELS, digest
from crowdlab.training.network.processes import Team
from crowdlab.training.network.watching import fit_in_view
from crowdlab.training.splitting import split_clips

_FREE_SETTINGS = {
    *("out", "overwrite", "overridden", "check_only", "minutes", "workers", "device", "false_alarms_per_hour"),
    *("data", "data_root", "scene", "weights", "models", "config_dir"),  # paths: their contents count
    "cache",
}
"""May differ when a training is resumed."""
_WARM_UP_STEPS, _FALLING_SHARE = 50, 0.8


def training_key(data_key: str, settings: Settings, team: Team) -> str:
    network = None if is_from_encoder(settings) else settings["models"]["network"]
    files = [digest(Path(path)) for path in (network, settings.get("scene")) if path]
    return key_of(data_key, files, team.size, {k: v for k, v in settings.items() if k not in _FREE_SETTINGS})


def carried_over(taught: set[str], settings: Settings) -> dict[str, Path]:
    """The starting models that are not taught, and must come along for the new folder to be whole."""
    paths = {kind: Path(path) for kind, path in settings["models"].items() if kind not in taught}
    usual = SHIPPED_MODELS / "network.safetensors", *(SHIPPED_MODELS / "anomaly").iterdir()
    return {kind: path for kind, path in paths.items() if path not in usual}


def teach(course: Course, settings: Settings, folder: ModelFolder, team: Team) -> dict[str, Any] | None:
    """The metrics, for the leader. The folder has been begun."""
    start_s, work = perf_counter(), folder.work
    if course.clips:
        known, held, words = split_clips(course.clips, settings["held_out"])
        check_learnable(known, settings)
    torch.manual_seed(settings["seed"])
    if course.lesson:
        _fit_network(course.lesson(), settings, work, team)
    if not team.is_leader:
        return None

    for kind, path in carried_over(course.taught, settings).items():
        shutil.copyfile(path, work / f"{kind}{path.suffix}")
    remarks = []
    if course.clips:
        seeing = with_models(settings, work / "network.safetensors") if course.lesson else settings
        remarks = fit_anomalies(known, seeing, work / "anomaly.safetensors")

    def examined(used: Settings) -> Evaluation:
        people = [course.examine(used)] if course.examine else []
        return joined(people + ([own_anomalies.score(held, used, words)] if course.clips else []))

    after = examined(with_models(settings, work))
    before = examined(settings).scores if course.has_before and not is_from_encoder(settings) else {}
    metrics = {"format_version": FORMAT_VERSION, **after.scores, "before": before, "after": after.scores}
    metrics |= {"baselines": after.baselines, "protocol": after.protocol, "description": after.description}
    metrics |= {"model_labelled": course.model_labelled, "notes": course.notes, "remarks": remarks}
    write_json(work / "metrics.json", metrics := metrics | {"problems": after.problems})
    write_record(work, settings, [], {"finished": True, "seconds": round(perf_counter() - start_s, 1)})
    folder.publish()
    return metrics


def _fit_network(lesson: Lesson, settings: Settings, work: Path, team: Team) -> None:
    given = {key: settings[key] for key in ("steps", "batch_size", "learning_rate", "minutes") if settings[key]}
    schedule = replace(lesson.schedule, falling_share=_FALLING_SHARE, **given)
    schedule = replace(schedule, warm_up_steps=min(_WARM_UP_STEPS, 1 + schedule.steps // 10))
    fit_in_view(lesson.network, lesson.crops, schedule, work, team)
    if team.is_leader:
        lesson.network.save(work / "network.safetensors", lesson.tuning)
