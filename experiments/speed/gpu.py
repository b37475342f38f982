"""The network, and the pipeline over several videos, on a GPU."""

from pathlib import Path
from time import perf_counter

import numpy as np

from crowdlab.assembly import settings_from
from crowdlab.segmentation.on_device import DeviceNetwork
from speed import clips
from speed.peers import Peers
from speed.timing import command

HEADER = ["At 640x480", "Target on an H100", "Measured"]


def rows(peers: Peers, device: str = "cuda", batch: int = 64, videos: int = 8, duration_s: int = 120) -> list[list]:
    video = clips.simulated((640, 480), 50, duration_s)
    several = command(*[video] * videos, "render=false", f"device={device}")
    on_cpu = command(video, "render=false", "device=cpu")
    return [
        [f"The network, in batches of {batch}, with transfers", "3,000 fps", f"{_network_fps(device, batch):.0f} fps"],
        [f"`run render=false` on {videos} videos, whole process", "600 fps", f"{several.fps:.0f} fps"],
        [
            "Against YOLO on one of them, once started",
            "2x",
            f"{several.fps / peers.yolo(video, device).facts['steady_fps']:.1f}x",
        ],
        ["Mean count against the CPU's", "within 1%", f"{several.facts['people'] / on_cpu.facts['people'] - 1:+.1%}"],
    ]


def _network_fps(device: str, batch: int) -> float:
    network = DeviceNetwork(Path(settings_from()["models"]["network"]), device, is_exact=False, min_score=0.1)
    pictures, times_s = list(np.full((batch, 480, 640, 3), 114, np.uint8)), []
    for _ in range(30):
        network(pictures)
        times_s.append(perf_counter())
    return batch / np.median(np.diff(times_s))
