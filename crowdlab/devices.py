"""Where networks run."""

from crowdlab.errors import InputError


def device_for(device: str) -> str:
    """`cpu` or `cuda`, for a setting that may also be `auto`."""
    if device != "cpu":
        import torch

        if torch.cuda.is_available():
            return "cuda"
        if device == "cuda":
            raise InputError("device=cuda, but PyTorch finds no CUDA device; use device=cpu.")
    return "cpu"
