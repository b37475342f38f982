"""Runs the network: with PyTorch on CUDA, and compiled for ONNX Runtime on the CPU."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from crowdlab.devices import device_for
from crowdlab.errors import InputError
from crowdlab.storage.cache import cache_folder
from crowdlab.storage.model_files import digest, is_onnx

Backend = Callable[[np.ndarray], np.ndarray]
"""From one RGB picture, whose sides divide by 32, to its maps `(channels, rows, columns)`."""


def load_backend(weights: Path, device: str, may_cache: bool = True) -> Backend:
    if is_onnx(weights):
        if device == "cuda":
            raise InputError(
                f"{weights} runs on the CPU alone; for CUDA, give the .safetensors file that it came from."
            )
        return onnx_backend(weights)
    if device_for(device) == "cuda":
        return torch_backend(weights, "cuda")
    if may_cache or _compiled_path(weights).exists():
        return _cached_onnx_backend(_compiled(weights, _compiled_path(weights)))
    with TemporaryDirectory() as folder:
        return onnx_backend(_compiled(weights, Path(folder, "network.onnx")))


def torch_backend(weights: Path, device: str) -> Backend:
    import torch

    from crowdlab.segmentation.network import PersonNetwork

    network = PersonNetwork.load(weights).to(device)

    @torch.inference_mode()
    def run(picture: np.ndarray) -> np.ndarray:
        return network(torch.from_numpy(picture[None]).to(device))[0].contiguous().cpu().numpy()

    return run


def onnx_backend(path: Path) -> Backend:
    # Read when the library loads. Without it, ONNX Runtime reports usage to its maker.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Worker processes are each given their share of the cores through this variable, which ONNX Runtime ignores.
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or 0)
    # Idle threads would otherwise spin while the other stages need the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    return lambda picture: session.run(None, {"pictures": picture[None]})[0][0]


_cached_onnx_backend = cache(onnx_backend)
"""For compiled networks, whose names change with their content."""


def _compiled_path(weights: Path) -> Path:
    """The cached ONNX file for these weights and this definition of the network."""
    key = hashlib.sha256((digest(weights) + digest(Path(__file__).with_name("network.py"))).encode()).hexdigest()
    return cache_folder() / "networks" / f"{key[:24]}.onnx"


def _compiled(weights: Path, path: Path) -> Path:
    if not path.exists():
        from crowdlab.segmentation.exporting import export

        export(weights, path)
    return path
