"""`crowdlab train method=chlac`: subspaces from a folder of clips for each action."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from crowdlab.assembly import Settings, scene_from
from crowdlab.assembly.composing import flattened
from crowdlab.classifiers.action_model import KIND
from crowdlab.errors import InputError
from crowdlab.evaluation.action_rows import evaluation_of, fitted, held_out, rows_of
from crowdlab.evaluation.saving import FORMAT_VERSION
from crowdlab.evaluation.workers import in_parallel
from crowdlab.labels.actions import clips_by_action
from crowdlab.labels.clips import Clip
from crowdlab.outputs.folders import write_json, write_record
from crowdlab.outputs.terminal import console
from crowdlab.recipes.model_folder import ModelFolder
from crowdlab.storage.model_files import CHLAC_SETTINGS

_MAX_FOLDS = 5
_MIN_ROWS = 10


def train(settings: Settings, folder: ModelFolder) -> dict[str, Any] | None:
    """The metrics, or None if the clips were only checked."""
    if "data" not in settings or settings["weights"]:
        raise InputError("Subspaces are learned anew from data=FOLDER, which holds a folder of clips for each action.")
    by_action = clips_by_action(Path(settings["data"]), settings["fps"])
    notes = [f"{action}: {len(clips)} clips" for action, clips in by_action.items()]
    console().print("\n".join(notes))
    clips = [clip for own in by_action.values() for clip in own]
    for clip in clips:
        scene_from(settings).check_fits(next(iter(clip.source)))
    if settings["check_only"]:
        return None
    folder.begin(KIND, {KIND})
    actions = [action for action, own in by_action.items() for _ in own]
    read = in_parallel(functools.partial(_rows, settings=settings), clips, settings["workers"], "clips")
    rows, problems = [own for own, _ in read], [problem for _, found in read for problem in found]
    for action in by_action:
        moving_rows = [np.count_nonzero(own[:, 0]) for name, own in zip(actions, rows, strict=True) if name == action]
        if sum(moving_rows) < _MIN_ROWS:
            raise InputError(f"The clips of '{action}' show too little motion; an action needs over a second of it.")

    tuning = {key: flattened(settings)[key] for key in CHLAC_SETTINGS}
    fitted(actions, rows, settings).save(folder.work / f"{KIND}.safetensors", tuning)
    metrics: dict[str, Any] = {"format_version": FORMAT_VERSION, "before": {}, "after": {}, "baselines": {}}
    metrics |= {"notes": notes, "remarks": [], "problems": problems}
    metrics |= _scored(actions, rows, [n % _MAX_FOLDS for own in by_action.values() for n in range(len(own))], settings)
    write_json(folder.work / "metrics.json", metrics)
    write_record(folder.work, settings, [], {"finished": True})
    folder.publish()
    return metrics


def _rows(clip: Clip, settings: Settings) -> tuple[np.ndarray, list[str]]:
    if not len(rows := rows_of(clip.source, settings)):
        raise InputError(
            f"{clip.path} is too short: a row takes four pictures, {settings['observer']['interval_s']} s apart."
        )
    return rows, [f"{clip.name}: {problem}" for problem in clip.source.problems]


def _scored(actions: list[str], rows: list[np.ndarray], folds: list[int], settings: Settings) -> dict[str, Any]:
    if len(set(actions)) < 2 or min(map(actions.count, actions)) < 2:
        return {"protocol": "none", "description": "Not scored: that takes two actions, with two clips of each."}
    answers, trivial, _ = held_out(actions, rows, folds, settings)
    words = "Each clip is scored whole by a model fitted without it. The saved model learned from them all."
    evaluation = evaluation_of(actions, answers, trivial, "held-out-clips", words)
    details = {
        key: getattr(evaluation, key) for key in ("protocol", "description", "baselines", "classes", "confusion")
    }
    return evaluation.scores | {"after": evaluation.scores} | details
