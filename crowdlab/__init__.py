"""Crowd analytics on fixed-camera video."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crowdlab.api import analyze
    from crowdlab.errors import InputError
    from crowdlab.records import Event, Frame, FrameResult, People
    from crowdlab.simulation.camera import Camera
    from crowdlab.simulation.clip import SimulatedClip
    from crowdlab.simulation.crowd import Scenario

__version__ = "0.1.0"
__all__ = ["Camera", "Event", "Frame", "FrameResult", "InputError", "People", "Scenario", "SimulatedClip", "analyze"]

# Read when OpenCV loads. Its idle threads would otherwise spin while other stages need the cores.
for _waiter in ("WORKER", "MAIN"):
    os.environ.setdefault(f"OPENCV_THREAD_POOL_ACTIVE_WAIT_{_waiter}", "0")

_HOMES = {
    "analyze": "api",
    "InputError": "errors",
    "Camera": "simulation.camera",
    "SimulatedClip": "simulation.clip",
    "Scenario": "simulation.crowd",
} | dict.fromkeys(["Event", "Frame", "FrameResult", "People"], "records")


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `crowdlab --help` does not wait for OpenCV and Hydra."""
    if name not in _HOMES:
        raise AttributeError(f"module 'crowdlab' has no attribute '{name}'")
    return getattr(import_module(f"crowdlab.{_HOMES[name]}"), name)
