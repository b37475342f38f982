"""Where networks run."""

import ctypes
import sys
from pathlib import Path

from crowdlab.errors import InputError


def device_for(device: str) -> str:
    """`cpu` or `cuda`, for a setting that may also be `auto`."""
    if device == "cuda" or (device == "auto" and _has_gpu_driver()):
        import torch

        if torch.cuda.is_available():
            return "cuda"
        if device == "cuda":
            raise InputError("device=cuda, but PyTorch finds no CUDA device; use device=cpu.")
    return "cpu"


def _has_gpu_driver() -> bool:
    """NVIDIA's, or AMD's under Linux. Asking PyTorch would cost every run on a CPU the seconds of importing it."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return Path("/dev/kfd").exists()
    return True
