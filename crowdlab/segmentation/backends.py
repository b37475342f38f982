"""Runs the network: with PyTorch on CUDA, and compiled for ONNX Runtime on the CPU."""

import hashlib
import os
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from crowdlab.errors import InputError
from crowdlab.storage.atomic import replacing
from crowdlab.storage.cache import cache_folder
from crowdlab.storage.model_files import digest

Backend = Callable[[np.ndarray], np.ndarray]
"""From one RGB picture, whose sides divide by 32, to its maps `(channels, rows, columns)`."""


def load_backend(weights: Path, device: str) -> Backend:
    if device != "cpu":
        import torch

        if torch.cuda.is_available():
            return torch_backend(weights, "cuda")
        if device == "cuda":
            raise InputError("device=cuda, but PyTorch finds no CUDA device; use device=cpu.")
    return onnx_backend(_compiled(weights))


def torch_backend(weights: Path, device: str) -> Backend:
    import torch

    from crowdlab.segmentation.network import PersonNetwork

    network = PersonNetwork.load(weights).to(device)

    @torch.inference_mode()
    def run(picture: np.ndarray) -> np.ndarray:
        return network(torch.from_numpy(picture[None]).to(device))[0].contiguous().cpu().numpy()

    return run


@cache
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
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda picture: session.run(None, {"pictures": picture[None]})[0][0]


def _compiled(weights: Path) -> Path:
    """The cached ONNX file for these weights and this definition of the network."""
    key = hashlib.sha256((digest(weights) + digest(Path(__file__).with_name("network.py"))).encode()).hexdigest()
    path = cache_folder() / "networks" / f"{key[:24]}.onnx"
    if not path.exists():
        import torch

        from crowdlab.segmentation.network import PersonNetwork

        network = PersonNetwork.load(weights)
        with replacing(path) as scratch, warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                network,
                (torch.zeros(1, 64, 64, 3, dtype=torch.uint8),),
                scratch,
                input_names=["pictures"],
                dynamic_axes={"pictures": {1: "height", 2: "width"}},
                dynamo=False,  # the tracing exporter is several times quicker, and a first run waits for it
            )
    return path
