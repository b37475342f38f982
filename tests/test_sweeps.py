import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import own_data
import probes
import pytest
from footage import SMALL
from hypothesis import given
from hypothesis import strategies as st
from joblib import cpu_count

from crowdlab import InputError
from crowdlab.cli import main
from crowdlab.sweeps import allowance, launching, planning
from crowdlab.sweeps.allowance import ClusterAllowance, LocalAllowance
from crowdlab.sweeps.expanding import expanded
from crowdlab.sweeps.jobs import Job, Outcome


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_words_expand_as_in_hydra_and_paths_bypass_its_grammar(tmp_path):
    (tmp_path / "a,b [é]").mkdir()
    assert expanded(["seed=range(2)", "tracker=glob(*er)", "+a.b=x,y"]) == [
        [f"seed={seed}", "tracker=paper", f"+a.b={value}"] for seed in (0, 1) for value in "xy"
    ]
    for word in ("weights=a,b [é]", "sequences=A,B", "data_root=x,y", "class_map=a:person,b:other", "sequences=[A,B]"):
        assert expanded([word]) == [[word]]
    assert expanded([r"weights=C:\one,two"]) == [[r"weights=C:\one"], ["weights=two"]]
    assert expanded(["sequences=[A],[B]"]) == [["sequences=[A]"], ["sequences=[B]"]]
    for word in ("seed=range(1000000000)", "seed=range(0)", "seed=0,,1", "seed=interval(0,1)"):
        with pytest.raises(InputError):
            expanded([word])


@given(st.lists(st.text("aA_-=/é. ", min_size=1, max_size=90), min_size=2, max_size=2, unique=True))
def test_different_jobs_get_different_folders_whatever_the_file_system(values):
    one, other = (planning._name([f"weights={value}", "seed=0"]) for value in values)
    assert one.lower() != other.lower()
    assert one == planning._name(["seed=0", "workers=3", f"weights={values[0]}"]) == Path(one).name


def test_local_processes_equal_a_plain_eval_and_a_second_sweep_does_only_the_rest(simulated_metrics, tmp_path, capsys):
    words = [
        *probes.QUICK_EVAL,
        "benchmark=simulated,umn",
        "-m",
        "data_root=nowhere",
        "hydra/launcher=joblib",
        "out=a [é], b=${c}",
    ]
    assert main(["eval", *words, "seed=0"]) == 1
    assert "FAILED: benchmark=umn\n    nowhere" in capsys.readouterr().err
    stamp = (first := next(tmp_path.rglob("metrics.json"))).stat().st_mtime_ns
    assert main(["eval", *words, "seed=0,1", "benchmark=simulated"]) == 0
    assert "1 done already, 1 to do" in capsys.readouterr().out
    assert first.stat().st_mtime_ns == stamp
    assert [json.loads(path.read_bytes()) for path in sorted(tmp_path.rglob("metrics.json"))] == simulated_metrics
    assert [path.name for path in tmp_path.iterdir()] == ["a [é], b=${c}"]


def test_a_failure_shows_while_others_run_and_no_kill_loses_a_job(tmp_path, monkeypatch):
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    words = [*probes.words(tmp_path, "raises,waits,self,worker"), "hydra/launcher=joblib", "hydra.launcher.n_jobs=2"]
    sweep = subprocess.Popen(
        [sys.executable, "-m", "crowdlab", "eval", "-m", *words], stderr=subprocess.PIPE, text=True
    )
    try:
        assert "FAILED: +benchmark.score.how=raises" in sweep.stderr.readline()
        assert sweep.stderr.readline().strip() == "RuntimeError: my idea is broken"
        assert not list(tmp_path.rglob("metrics.json"))
    finally:
        (tmp_path / "go").touch()
    assert "FAILED" not in sweep.communicate()[1]
    assert (sweep.returncode, len(list(tmp_path.rglob("metrics.json")))) == (1, 3)
    assert probes.noted(tmp_path, "waits-0")["limits"][:3] == [max(1, cpu_count() // 2)] * 3


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """Sweeps one job, whose command only writes its files. Gives the status, and the last setting of each launch."""

    def attempt(job, limits):
        begun.append(job.words[-2].partition("=")[0])
        during[0]()
        for name in ("metrics.json", "predictions.csv", "frames.csv", "a.safetensors", "run.json"):
            (job.folder / name).write_text('{"finished": true}')
        return 0

    def sweep(command, *words, meanwhile=lambda: None):
        begun.clear()
        during[:] = [meanwhile]
        which = ["hydra/launcher=basic", "a.mp4"] if command == "run" else ["-m", "benchmark=simulated"]
        return main([command, *which, *words, "tracker._target_=stale_idea.Mine", "out=out"]), list(begun)

    begun, during = [], []
    monkeypatch.setattr(Job, "_attempt", attempt)
    edit("")
    yield sweep
    sys.modules.pop("stale_idea", None)


def edit(remark):
    Path("stale_idea.py").write_text(f"class Mine: ... # {remark}")


def test_scores_are_redone_when_edited_deleted_or_made_from_unknown_code(launched):
    assert [launched("eval")[1], launched("eval")[1]] == [["tracker._target_"], []]
    edit("edited")
    assert launched("eval") == (0, ["overwrite"])
    next(Path("out").rglob("metrics.json")).unlink()
    assert launched("eval", meanwhile=lambda: (time.sleep(0.02), edit("for a while"), edit("edited"))) == (
        1,
        ["overwrite"],
    )
    assert [launched("eval"), launched("eval")] == [(0, ["overwrite"]), (0, [])]

    assert launched("eval", "workers=0") == (2, [])
    assert not Outcome.read(folder := next(Path("out").glob("bench*"))).is_finished
    assert (launched("eval"), Outcome.read(folder).is_finished) == ((0, []), True)


@pytest.mark.parametrize("command", ["train", "run"])
def test_a_model_or_a_run_is_replaced_only_when_asked_and_survives_an_interruption(launched, command, capsys):
    def interrupt():
        raise KeyboardInterrupt

    assert launched(command)[0] == 0
    assert launched(command, "overwrite=true", meanwhile=interrupt)[0] == 1
    assert launched(command) == (0, [])
    edit("edited")
    assert launched(command) == (2, [])
    assert "add overwrite=true" in capsys.readouterr().err
    assert launched(command, "overwrite=true") == (0, ["overwrite"])


def test_a_node_that_cannot_see_the_sweeps_folder_says_so(tmp_path):
    outcome = launching._do(tmp_path / "unshared", ClusterAllowance(1, False), 0, None)
    assert (outcome.status, "Every node must share" in outcome.reason) == (1, True)


def test_submitit_trains_on_its_local_executor(tmp_path):
    for name in "ab":
        own_data.video(tmp_path / f"data/normal/{name}.mp4")
    words = ["train", "-m", "data=data", SMALL, "hydra/launcher=submitit_local", "out=models"]
    assert main(words) == 0
    assert list(tmp_path.glob("models/*/anomaly.safetensors"))
    assert list(tmp_path.glob("models/.launcher/.submitit/*/*_result.pkl"))
    assert main(["table", "models", "metrics=accuracy"]) == 0


@pytest.mark.skipif(os.name == "nt", reason="Slurm's commands are stood in for by shell scripts")
def test_slurm_is_asked_for_what_each_job_uses(tmp_path, monkeypatch, capsys):
    for name in ("sbatch", "srun"):
        (tmp_path / name).write_text(f'#!/bin/sh\ncp "$1" "{tmp_path}/asked"\necho "no such partition" >&2\nexit 1\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    words = [
        "eval",
        "-m",
        "benchmark=simulated",
        "seed=0,1",
        "hydra/launcher=submitit_slurm",
        "hydra.launcher.partition=big",
    ]
    for device in ("cuda", "auto"):
        assert main([*words, f"device={device}"]) == 1
        asked = (tmp_path / "asked").read_text()
        assert all(f"#SBATCH --{option}" in asked for option in ("cpus-per-task=4", "partition=big", "array=0-1"))
        assert ("--gpus-per-node=1" in asked) == (device == "cuda")
        assert "no such partition" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("jobs", "cores", "gpus", "per_gpu", "slots", "each"),
    [(3, None, "", 1, 3, 5), (99, 4, "", 1, 4, 4), (16, None, "25", 1, 2, 8), (16, None, "25", 2, 4, 4)],
)
def test_this_machine_is_divided_without_overlap(tmp_path, monkeypatch, jobs, cores, gpus, per_gpu, slots, each):
    monkeypatch.setattr(allowance, "cpu_count", lambda: 16)
    monkeypatch.setattr(allowance, "_visible_gpus", lambda device: list(gpus))
    divided = LocalAllowance.of(jobs, cores, "auto", per_gpu, tmp_path)
    holders = [divided.taken() for _ in range(slots + 1)]
    limits = [holder.__enter__() for holder in holders[:-1]]
    assert {own["OMP_NUM_THREADS"] for own in limits} == {str(each)}
    assert "".join(own["CUDA_VISIBLE_DEVICES"] for own in limits) == gpus * per_gpu
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(TimeoutError):
            (waiting := pool.submit(holders[-1].__enter__)).result(0.1)
        holders[0].__exit__(None, None, None)
        assert waiting.result(5) == limits[0]


def test_on_a_cluster_a_job_sees_only_the_gpu_that_it_was_given(monkeypatch):
    def seen(has_gpu):
        with ClusterAllowance(2, has_gpu).taken() as limits:
            return limits["CUDA_VISIBLE_DEVICES"]

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    assert (seen(True), seen(False)) == ("3", "")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    assert seen(True) == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("eval benchmark=ucsd,mall", "add -m"),
        ("eval -m simulated", "Expected key=value"),
        ("eval -m benchmark=simulated hydra/launcher=cloud", "choose from: basic, joblib, ray"),
        ("eval -m benchmark=simulated hydra/launcher=absent", 'pip install ".[extra]"'),
        ("eval -m benchmark=simulated hydra.launcher.n_jobs=2", "n_jobs"),
        ("eval -m benchmark=simulated jobs_per_gpu=0", "whole number"),
        ("eval -m benchmark=simulated sed=0,1", "did you mean 'seed'"),
        ("run hydra/launcher=ray", "takes video files"),
    ],
)
def test_bad_input_gets_status_2_and_writes_nothing(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.setitem(launching._EXTRAS, "absent", "extra")
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
