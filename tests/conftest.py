import os
import subprocess
import sys
from pathlib import Path

import miniatures
import pytest
from footage import write_video
from hypothesis import settings

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.cli import main

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
PANIC = Scenario(duration_s=7, fps=10, walkers=12, standers=2, panic_s=4.5, camera=Camera(480, 360), seed=3)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWDLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the benchmark data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def real_root(shared_data, tmp_path_factory):
    """Some of the real sets, in their publishers' layouts."""
    root = tmp_path_factory.mktemp("real")
    subprocess.run(
        [sys.executable, shared_data / "unpack.py", root, "ucsd", "umn", "med", "mot", "weizmann"], check=True
    )
    return root


@pytest.fixture(scope="session")
def mini_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("data [é], a=b")
    for write in (miniatures.med, miniatures.ped, miniatures.mot, miniatures.camvid, miniatures.mall):
        write(root)
    return root


@pytest.fixture(scope="session")
def panic_scenario():
    return PANIC


@pytest.fixture(scope="session")
def panic_video(tmp_path_factory):
    path = tmp_path_factory.mktemp("footage") / "gate [1], é=<b>.mp4".replace("<b>", "b" if os.name == "nt" else "<b>")
    return write_video(path, [frame.image for frame in SimulatedClip(PANIC)], PANIC.fps)


@pytest.fixture(scope="session")
def panic_run(panic_video, tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "out [a], ü=1"
    assert main(["run", str(panic_video), f"out={out}", "masks=true"]) == 0
    return out
