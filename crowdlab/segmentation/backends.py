"""Runs the network: with PyTorch on CUDA, and compiled for OpenVINO on the CPU."""

import subprocess
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from crowdlab.devices import device_for
from crowdlab.errors import InputError
from crowdlab.segmentation.compiled import CompiledModels, CompiledNetwork
from crowdlab.segmentation.hosting import NetworkHost
from crowdlab.segmentation.peaks import Peaks
from crowdlab.storage.cache import cached_arrays
from crowdlab.storage.fingerprints import content_key
from crowdlab.storage.model_files import digest, is_onnx

Backend = Callable[[np.ndarray], np.ndarray | Peaks]
"""From one RGB picture, whose sides divide by 32, to its maps `(channels, rows, columns)` or just their peaks."""

_OWN_HOST = NetworkHost("cuda")
_EXPORT = """
import pathlib, sys, crowdlab.startup
with crowdlab.startup.sparing_collections():
    from crowdlab.segmentation.exporting import exported
weights, out = map(pathlib.Path, sys.argv[1:])
out.write_bytes(exported(weights))
"""


def load_backend(
    weights: Path, device: str, min_score: float, *, is_exact: bool, may_cache: bool, host: NetworkHost | None
) -> Backend:
    """An exact one computes in single precision. Any other takes half precision where that is quicker."""
    if is_onnx(weights):
        if device == "cuda":
            raise InputError(
                f"{weights} runs on the CPU alone; for CUDA, give the .safetensors file that it came from."
            )
        return compiled_backend(weights.read_bytes(), is_exact=is_exact)
    if host or device_for(device) == "cuda":
        return partial((host or _OWN_HOST).look, weights, digest(weights), is_exact, min_score)
    key = content_key(weights, [Path(__file__).with_stem(name) for name in ("network", "channels", "exporting")])
    (onnx,) = cached_arrays("networks", key, partial(_exported, weights), may_keep=may_cache).values()
    return compiled_backend(onnx.tobytes(), is_exact=is_exact)


def torch_backend(weights: Path) -> Callable[[np.ndarray], np.ndarray]:
    """Plain PyTorch on the CPU, which the others are held to."""
    import torch

    from crowdlab.segmentation.network import PersonNetwork

    network = PersonNetwork.load(weights)

    @torch.inference_mode()
    def run(picture: np.ndarray) -> np.ndarray:
        return network(torch.from_numpy(picture[None]))[0].contiguous().numpy()

    return run


def compiled_backend(onnx: bytes, *, is_exact: bool) -> CompiledNetwork:
    return CompiledNetwork(_shared_models(onnx, is_exact))


_shared_models = lru_cache(maxsize=4)(CompiledModels)


def _exported(weights: Path) -> dict[str, np.ndarray]:
    """In a process of its own if PyTorch is not loaded, since it would hold 700 MB for the rest of the run."""
    if "torch" not in sys.modules:
        with TemporaryDirectory() as folder:
            words = [sys.executable, "-P", "-c", _EXPORT, weights, path := Path(folder, "onnx")]
            if subprocess.run(list(map(str, words)), capture_output=True).returncode == 0:
                return {"onnx": np.fromfile(path, np.uint8)}
    from crowdlab.segmentation.exporting import exported  # after a failure too, to raise its error here

    return {"onnx": np.frombuffer(exported(weights), np.uint8)}
