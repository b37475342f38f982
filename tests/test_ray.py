"""On a real head and a second node, both on loopback."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import probes
import pytest
from footage import write_video
from servers import free_port

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Ray joins nodes only under Linux")
PRIVATE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
HEAD, SECOND = "127.0.0.2", "127.0.0.3"
"""Ray would take 127.0.0.1 to mean the machine's public address."""


@pytest.fixture(scope="module")
def cluster():
    """Its address. Its nodes have a core each, and know nothing of the tests' cache or folder."""

    def start(name, *options):
        words = [
            Path(sys.executable).with_name("ray"),
            "start",
            "--block",
            "--disable-usage-stats",
            "--num-cpus=1",
            *options,
        ]
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("CROWDLAB", "LOKY"))} | PRIVATE
        variables |= {"TEST_NODE": name, "CUDA_VISIBLE_DEVICES": "7", "PYTHONUNBUFFERED": "1", "OMP_NUM_THREADS": "9"}
        node = subprocess.Popen(
            [*words, "--object-store-memory=80000000", "--num-gpus=0"],
            env=variables,
            cwd=folder,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        stack.callback(os.killpg, node.pid, signal.SIGKILL)
        assert any("Ray runtime started" in line for line in node.stdout)

    with TemporaryDirectory() as folder, ExitStack() as stack:  # pytest's folders are too deep for a socket's name
        start(
            "head",
            f"--node-ip-address={HEAD}",
            "--head",
            f"--port={(port := free_port())}",
            "--include-dashboard=false",
            f"--temp-dir={folder}",
        )
        start("second", f"--node-ip-address={SECOND}", f"--address={HEAD}:{port}")
        yield f"{HEAD}:{port}"


@pytest.fixture
def crowdlab(cluster, tmp_path):
    def started(*words):
        words = [sys.executable, "-m", "crowdlab", *words, "hydra/launcher=ray", "out=out"]
        return subprocess.Popen(words, cwd=tmp_path, env=os.environ | PRIVATE | {"RAY_ADDRESS": cluster})

    return started


def test_results_equal_the_serial_ones(crowdlab, simulated_metrics, tmp_path):
    assert crowdlab("eval", "-m", *probes.QUICK_EVAL, "seed=0,1").wait() == 0
    assert [json.loads(path.read_bytes()) for path in sorted(tmp_path.rglob("metrics.json"))] == simulated_metrics


def test_both_nodes_work_within_their_cores_and_a_killed_worker_loses_no_job(crowdlab, tmp_path):
    sweep, deadline_s = crowdlab("eval", "-m", *probes.words(tmp_path, "waits,worker")), time.time() + 60
    while not list(tmp_path.rglob("metrics.json")) and sweep.poll() is None and time.time() < deadline_s:
        time.sleep(0.1)
    (tmp_path / "go").touch()
    assert (sweep.wait(), len(list(tmp_path.rglob("metrics.json")))) == (0, 2)
    notes = [probes.noted(tmp_path, name) for name in ("waits-0", "worker-0")]
    assert {note["node"] for note in notes} == {"head", "second"}
    assert [note["limits"] for note in notes] == [[1, 1, 1, ""]] * 2


def test_a_folder_of_videos_is_spread_and_a_bad_one_stops_no_other(crowdlab, tmp_path):
    (videos := tmp_path / "videos").mkdir()
    clip = SimulatedClip(Scenario(duration_s=1, fps=5, camera=Camera(256, 192)))
    write_video(videos / "gate é.mp4", [frame.image for frame in clip], 5)
    (videos / "empty.MP4").touch()
    assert crowdlab("run", "videos", "render=false", "device=cpu").wait() == 1
    assert main(["run", str(videos), "render=false", "device=cpu", "workers=1", f"out={tmp_path}/serial"]) == 1
    for name in ("frames.csv", "tracks.txt"):
        assert (tmp_path / "out/gate_é" / name).read_bytes() == (tmp_path / "serial/gate_é" / name).read_bytes()
