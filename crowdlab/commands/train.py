"""`crowdlab train`: fits models to a user's labels, or to a benchmark's training split."""

from pathlib import Path
from typing import Any

from hydra.utils import get_method

from crowdlab.assembly import Settings, settings_from
from crowdlab.errors import InputError, only_settings
from crowdlab.evaluation.own_data import check_scorable
from crowdlab.evaluation.running import load_data
from crowdlab.outputs.folders import check_free, new_folder
from crowdlab.outputs.score_tables import print_table
from crowdlab.outputs.terminal import console, print_damage
from crowdlab.recipes.benchmark_course import benchmark_course
from crowdlab.recipes.course import Course, is_from_encoder
from crowdlab.recipes.model_folder import ModelFolder
from crowdlab.recipes.own_course import own_course
from crowdlab.recipes.teaching import carried_over, teach, training_key
from crowdlab.training.network.processes import Team

_SHOWN = (
    *("mae", "rmse", "mean_error", "tracking_accuracy", "hota", "idf1", "person_iou", "mean_iou"),
    *("auc", "accuracy", "balanced_accuracy", "episodes_detected", "alarm_delay_s", "false_alarms_per_hour"),
)


def command(words: list[str], overrides: list[str]) -> int:
    only_settings(words, "train data=PATH")
    settings = settings_from(overrides, "train")
    if "trainer" in settings:
        out = Path(settings["out"] or new_folder(f"{settings['choices']['method']}-model"))
        metrics = get_method(settings["trainer"])(
            settings, folder := ModelFolder(out, "train", overwrite=settings["overwrite"])
        )
        return report(metrics, folder) if metrics else 0
    check_trainable(settings)
    if "data" in settings:
        check_scorable(data := load_data(settings), settings)
        course, name = own_course(data, settings), data.root.name
    else:
        course, name = benchmark_course(settings), settings["choices"]["benchmark"]
    if is_from_encoder(settings) and not course.lesson:
        raise InputError("start=encoder needs labels of people, to learn a network from.")
    team = Team.of(settings["device"])
    if team.size > 1 and not settings["out"]:
        raise InputError("Several processes need a folder that they share; give it as out=FOLDER.")
    folder = ModelFolder(Path(settings["out"] or new_folder(f"{name}-model")), "train", overwrite=settings["overwrite"])
    if team.is_leader:
        if settings["check_only"]:
            check_free(folder.path, "train", overwrite=False)
        else:
            begin(folder, training_key(course.key, settings, team), course.taught, settings)
        show_labels(course, folder)
    if settings["check_only"] or (metrics := teach(course, settings, folder, team)) is None:
        return 0
    return report(metrics, folder)


def check_trainable(settings: Settings) -> None:
    if "scorers" in settings or not settings["detector"]:
        advice = "; give run a folder of pictures, as in examples=carts/" * ("examples" in settings)
        raise InputError(f"method={settings['choices']['method']} has no network to fit{advice}.")
    if "model" in settings["detector"]:
        raise InputError("detector=hub is not trained here; `crowdlab adapt teacher=NAME` learns from it.")


def begin(folder: ModelFolder, key: str, taught: set[str], settings: Settings) -> None:
    if folder.begin(key, taught | set(carried_over(taught, settings))):
        console().print(f"Going on with the unfinished training in {folder.path}.")
    else:
        console().print(f"If this is interrupted, the same command with out={folder.path} goes on with it.")


def show_labels(course: Course, folder: ModelFolder) -> None:
    for note in course.notes:
        console().print(note)
    if course.draw_labels:
        course.draw_labels(sheet := folder.sheet)
        console().print(f"Labels drawn on their frames: {sheet.resolve()}")


def report(metrics: dict[str, Any], folder: ModelFolder) -> int:
    """The exit status is 1 if the footage was damaged."""
    console().print("\n".join([*metrics["remarks"], metrics["description"]]))
    baselines = {f"baseline: {name}": scores for name, scores in metrics["baselines"].items()}
    columns = {"before": metrics["before"], "after": metrics["after"]} | baselines
    rows = {key: {name: scores[key] for name, scores in columns.items() if key in scores} for key in _SHOWN}
    print_table({key: row for key, row in rows.items() if row})
    print_damage(metrics["problems"])
    console().print(f"Model: weights={folder.path.resolve()}")
    return 1 if metrics["problems"] else 0
