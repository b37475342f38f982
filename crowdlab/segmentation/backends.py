"""Runs the network: with PyTorch on CUDA, and compiled for OpenVINO on the CPU."""

import hashlib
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
from crowdlab.storage.cache import cache_folder
from crowdlab.storage.model_files import digest, is_onnx

Backend = Callable[[np.ndarray], np.ndarray | Peaks]
"""From one RGB picture, whose sides divide by 32, to its maps `(channels, rows, columns)` or just their peaks."""

_OWN_HOST = NetworkHost("cuda")


def load_backend(
    weights: Path, device: str, min_score: float, *, is_exact: bool, may_cache: bool, host: NetworkHost | None
) -> Backend:
    """An exact one computes in single precision. Any other takes half precision where that is quicker."""
    if is_onnx(weights):
        if device == "cuda":
            raise InputError(
                f"{weights} runs on the CPU alone; for CUDA, give the .safetensors file that it came from."
            )
        return compiled_backend(weights, is_exact=is_exact)
    if host or device_for(device) == "cuda":
        return partial((host or _OWN_HOST).look, weights, digest(weights), is_exact, min_score)
    if may_cache or _export_path(weights).exists():
        return compiled_backend(_exported(weights, _export_path(weights)), is_exact=is_exact)
    with TemporaryDirectory() as folder:
        return compiled_backend(_exported(weights, Path(folder, "network.onnx")), is_exact=is_exact)


def torch_backend(weights: Path) -> Callable[[np.ndarray], np.ndarray]:
    """Plain PyTorch on the CPU, which the others are held to."""
    import torch

    from crowdlab.segmentation.network import PersonNetwork

    network = PersonNetwork.load(weights)

    @torch.inference_mode()
    def run(picture: np.ndarray) -> np.ndarray:
        return network(torch.from_numpy(picture[None]))[0].contiguous().numpy()

    return run


def compiled_backend(onnx: Path, *, is_exact: bool) -> CompiledNetwork:
    return CompiledNetwork(_shared_models(onnx.read_bytes(), is_exact))


_shared_models = lru_cache(maxsize=4)(CompiledModels)


def _export_path(weights: Path) -> Path:
    """The cached ONNX file for these weights and this definition of the network."""
    key = hashlib.sha256((digest(weights) + digest(Path(__file__).with_name("network.py"))).encode()).hexdigest()
    return cache_folder() / "networks" / f"{key[:24]}.onnx"


def _exported(weights: Path, path: Path) -> Path:
    if not path.exists():
        from crowdlab.segmentation.exporting import export

        export(weights, path)
    return path
