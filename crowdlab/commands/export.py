"""`crowdlab export`: writes the network as ONNX, and checks that it gives the same maps."""

from pathlib import Path

import cv2
import numpy as np

from crowdlab.assembly import settings_from
from crowdlab.errors import InputError, only_settings
from crowdlab.outputs.folders import new_folder
from crowdlab.outputs.terminal import console
from crowdlab.segmentation.backends import compiled_backend, torch_backend
from crowdlab.segmentation.exporting import exported
from crowdlab.simulation.clip import BUILT_IN_SCENE, SimulatedClip
from crowdlab.storage.atomic import copy_file, write_bytes
from crowdlab.storage.model_files import is_onnx

_TOLERANCE = 0.01
_SIZE_PX = (640, 480)


def command(words: list[str], overrides: list[str]) -> int:
    only_settings(words, "export weights=runs/model")
    settings = settings_from(overrides, "export")
    weights, out = Path(settings["models"]["network"]), Path(settings["out"] or new_folder("export"))
    path = out if is_onnx(out) else out / "network.onnx"
    anomaly, copy = weights.with_name("anomaly.safetensors"), out / "anomaly.safetensors"
    is_copied = anomaly.is_file() and not is_onnx(out) and copy.resolve() != anomaly.resolve()
    if not settings["overwrite"] and (taken := [file for file in [path, *[copy] * is_copied] if file.exists()]):
        raise InputError(f"{taken[0]} exists; choose another out=, or add overwrite=true.")
    image = np.asarray(next(iter(SimulatedClip(BUILT_IN_SCENE))).image)
    picture = cv2.cvtColor(cv2.resize(image, _SIZE_PX), cv2.COLOR_BGR2RGB)
    expected = torch_backend(weights)(picture)
    difference = np.abs(compiled_backend(onnx := exported(weights), is_exact=True)(picture) - expected).max()
    if not difference <= _TOLERANCE:
        raise InputError(f"The export of {weights} differs from it by {difference:.3g}, so it was not kept.")
    write_bytes(path, onnx)
    console().print(f"Its maps of a test picture differ from PyTorch's by at most {difference:.1e}.")
    if is_copied:
        copy_file(anomaly, copy)
    elif anomaly.is_file() and is_onnx(out):
        console().print("Only the network is exported. To take its anomaly model along, give a folder as out=.")
    console().print(f"Network: {path.resolve()}")
    return 0
