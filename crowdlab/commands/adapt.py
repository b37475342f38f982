"""`crowdlab adapt`: fits the network to one camera, from labels that a larger model gives."""

from pathlib import Path
from time import perf_counter

from crowdlab.assembly import scene_from, settings_from
from crowdlab.commands.train import begin, check_trainable, report, show_labels
from crowdlab.errors import InputError
from crowdlab.labels.reading import load
from crowdlab.outputs.folders import MODEL_LABELS, new_folder
from crowdlab.outputs.terminal import console, print_damage
from crowdlab.recipes.model_folder import ModelFolder
from crowdlab.recipes.model_labelling import LABELS, write_model_labels
from crowdlab.recipes.own_course import own_course
from crowdlab.recipes.teaching import teach, training_key
from crowdlab.storage.fingerprints import files_key
from crowdlab.training.network.processes import Team
from crowdlab.video.opening import open_source

_LABELLING_SHARE, _MIN_FITTING_SHARE = 0.5, 0.2
"""Of the time budget."""


def command(locations: list[str], overrides: list[str]) -> int:
    start_s, settings = perf_counter(), settings_from(overrides, "adapt")
    check_trainable(settings)
    if len(locations) != 1:
        raise InputError("Give one video or folder of frames from the camera, as in crowdlab adapt gate.mp4.")
    if (team := Team.of(settings["device"])).size > 1:
        raise InputError("adapt runs in one process; under torchrun, `train` on the labels that it saves.")
    source = open_source(locations[0], settings["fps"])
    scene_from(settings).check_fits(next(iter(source)))
    out = Path(settings["out"] or new_folder(f"{Path(source.name).stem}-model"))
    folder, minutes = ModelFolder(out, "adapt", overwrite=settings["overwrite"]), settings["minutes"]
    begin(folder, training_key(files_key(list(source.files)), settings, team), {"network"}, settings)
    if not ((labels := folder.work / MODEL_LABELS) / LABELS).exists():
        write_model_labels(source, settings, labels, 60 * _LABELLING_SHARE * minutes)
    left = max(minutes - (perf_counter() - start_s) / 60, _MIN_FITTING_SHARE * minutes)
    settings |= {"minutes": left}
    show_labels(course := own_course(load(labels / LABELS), settings), folder)
    status = report(teach(course, settings, folder, team) or {}, folder)
    console().print(f"Model labels, to correct and train on: data={(out / MODEL_LABELS).resolve()}")
    print_damage(source.problems)
    return 1 if source.problems else status
