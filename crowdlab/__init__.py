"""Crowd analytics on fixed-camera video."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from crowdlab import startup  # noqa: F401 (it notes the time of this import)

if TYPE_CHECKING:
    from crowdlab.api import analyze, evaluate, table
    from crowdlab.benchmarks.clips import ClipSet, LabelledClip
    from crowdlab.conversions import to_pandas, to_supervision
    from crowdlab.errors import InputError
    from crowdlab.motion.views import View
    from crowdlab.records import Event, Frame, FrameResult, People
    from crowdlab.simulation.camera import Camera
    from crowdlab.simulation.clip import SimulatedClip
    from crowdlab.simulation.crowd import Scenario
    from crowdlab.video.opening import open_source

__version__ = "0.1.0"
__all__ = [
    "Camera",
    "ClipSet",
    "Event",
    "Frame",
    "FrameResult",
    "InputError",
    "LabelledClip",
    "People",
    "Scenario",
    "SimulatedClip",
    "View",
    "analyze",
    "evaluate",
    "open_source",
    "table",
    "to_pandas",
    "to_supervision",
]

# Read when OpenCV loads. Its idle threads would otherwise spin while other stages need the cores.
for _waiter in ("WORKER", "MAIN"):
    os.environ.setdefault(f"OPENCV_THREAD_POOL_ACTIVE_WAIT_{_waiter}", "0")

_HOMES = {
    "api": ("analyze", "evaluate", "table"),
    "benchmarks.clips": ("ClipSet", "LabelledClip"),
    "conversions": ("to_pandas", "to_supervision"),
    "errors": ("InputError",),
    "motion.views": ("View",),
    "records": ("Event", "Frame", "FrameResult", "People"),
    "simulation.camera": ("Camera",),
    "simulation.clip": ("SimulatedClip",),
    "simulation.crowd": ("Scenario",),
    "video.opening": ("open_source",),
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `crowdlab --help` does not wait for OpenCV and Hydra."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"crowdlab.{home}"), name)
    raise AttributeError(f"module 'crowdlab' has no attribute '{name}'")
