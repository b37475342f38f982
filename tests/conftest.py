import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import miniatures
import probes
import pytest
import repeats
from filelock import FileLock
from footage import write_video
from hypothesis import settings

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.cli import main

settings.register_profile("quick", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
gc.set_threshold(50_000)  # with PyTorch loaded, collections take a good part of the time

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
PANIC = Scenario(duration_s=7, fps=10, walkers=12, standers=2, panic_s=4.5, camera=Camera(480, 360), seed=3)
SLOWEST = (
    "training",
    "notebooks",
    "evaluation",
    "ray",
    "sweeps",
    "interruptions",
    "extending",
    "cache",
    "distribution",
)


def pytest_collection_modifyitems(items):
    """So that no worker is left with a slow file at the end."""
    items.sort(key=lambda item: (*SLOWEST, name := item.path.stem.removeprefix("test_")).index(name))


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the folder of this name, which only the first of pytest's workers to ask for it fills."""

    def folder_of(name, fill):
        with FileLock(root / f"{name}.lock"):
            if not (done := root / f"{name}.done").exists():
                (root / name).mkdir(exist_ok=True)
                fill(root / name)
                done.touch()
        return root / name

    own = tmp_path_factory.getbasetemp()
    root = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    return folder_of


@pytest.fixture(scope="session", autouse=True)
def own_cache(made_once):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWDLAB_CACHE", str(made_once("cache", lambda folder: None)))
        patch.delenv("CROWDLAB_DATA", raising=False)
        yield


@pytest.fixture(scope="module", autouse=True)
def remembered_footage(request):
    """Many tests show the network the same clips. Those of the simulator, the network and the cache do it all."""
    with pytest.MonkeyPatch.context() as patch:
        if request.path.stem not in ("test_simulation", "test_backends", "test_cache"):
            repeats.spare(patch)
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the benchmark data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def real_root(shared_data, made_once):
    """Some of the real sets, in their publishers' layouts."""
    words, sets = [sys.executable, shared_data / "unpack.py"], ["ucsd", "umn", "med", "mot", "weizmann"]
    return made_once("real", lambda root: subprocess.run([*words, root, *sets], check=True))


@pytest.fixture(scope="session")
def mini_root(made_once):
    writers = miniatures.med, miniatures.ped, miniatures.mot, miniatures.camvid, miniatures.mall
    return made_once("data [é], a=b", lambda root: [write(root) for write in writers])


@pytest.fixture(scope="session")
def simulated_metrics(made_once):
    """Of seeds 0 and 1, by the plain command in one process."""

    def score(folder):
        for seed in (0, 1):
            assert main(["eval", *probes.QUICK_EVAL, f"seed={seed}", "workers=1", f"out={folder}/{seed}"]) == 0

    return [json.loads(path.read_bytes()) for path in sorted(made_once("serial", score).glob("*/metrics.json"))]


@pytest.fixture(scope="session")
def panic_scenario():
    return PANIC


@pytest.fixture(scope="session")
def panic_video(made_once):
    def film(folder):
        write_video(folder / name, [frame.image for frame in SimulatedClip(PANIC)], PANIC.fps)

    name = "gate [1], é=<b>.mp4".replace("<b>", "b" if os.name == "nt" else "<b>")
    return made_once("footage", film) / name


@pytest.fixture(scope="session")
def panic_run(panic_video, made_once):
    def analyse(out):
        assert main(["run", str(panic_video), f"out={out}", "masks=true"]) == 0

    return made_once("out [a], ü=1", analyse)
