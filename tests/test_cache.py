import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from footage import exported_networks, write_video
from hypothesis import HealthCheck, given
from hypothesis import settings as trials
from hypothesis import strategies as st

import crowdlab
from crowdlab.assembly import settings_from
from crowdlab.cli import main
from crowdlab.evaluation import descriptions, sequences
from crowdlab.evaluation.running import load_data
from crowdlab.segmentation.compiled import CompiledNetwork
from crowdlab.startup import note_callers_modules
from crowdlab.storage import code_keys
from crowdlab.storage.cache import cached_arrays, entries
from crowdlab.storage.fingerprints import content_key, key_of
from crowdlab.storage.model_files import SHIPPED_MODELS, read_model, write_model

TINY = "detector.working_scale.min_area_px=40000 detector.working_scale.max_area_px=40000"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """But for the exported network, which is slow to make."""
    next(crowdlab.analyze(device="cpu"))
    exported_networks(tmp_path / "cache")
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def work(monkeypatch):
    """Does something, and says which costly stages that ran."""

    def spy(owner, attribute, name):
        real = getattr(owner, attribute)
        monkeypatch.setattr(owner, attribute, lambda *a, **k: ran.add(name) or real(*a, **k))

    def stages_of(action):
        ran.clear()
        action()
        return set(ran)

    ran = set()
    spy(CompiledNetwork, "__call__", "network")
    spy(descriptions, "pipeline_from", "descriptors")
    spy(sequences, "follow", "tracker")
    return stages_of


@pytest.fixture
def describe(empty_cache, mini_root, tmp_path, work, monkeypatch):
    def stages_of(words="", root=tmp_path):
        settings = settings_from(f"benchmark=med device=cpu {TINY} {words}".split() + [f"data_root={root}"], "eval")
        return work(lambda: descriptions.described(load_data(settings).clips[0], settings))

    shutil.copytree(mini_root / "med", tmp_path / "med")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert stages_of() == {"network", "descriptors"}
    return stages_of


def test_each_stage_runs_again_exactly_when_something_before_it_changes(describe, mini_root, tmp_path):
    assert describe("seed=1 classifier=paper selector=none alarm.raise_score=0.9") == set()
    assert describe(root=mini_root) == set()
    for later in ("tracker.memory_s=1", "verifier=none", "observer.interval_s=0.6", "descriptors.window_s=1"):
        assert describe(later) == {"descriptors"}, later
    for earlier in (
        "preprocessor=paper",
        "detector.min_score=0.2",
        "detector.working_scale.min_area_px=20000",
        "cache=false",
    ):
        assert describe(earlier) == {"network", "descriptors"}, earlier

    video, other = tmp_path / "med/videos/001.mp4", (tmp_path / "med/videos/002.mp4").read_bytes()
    video.write_bytes(other)
    assert describe() == {"network", "descriptors"}


def test_weights_count_by_their_content(describe, tmp_path, monkeypatch):
    shutil.copy(SHIPPED_MODELS / "network.safetensors", path := tmp_path / "network.safetensors")
    assert describe(f"weights={path}") == set()
    settings, arrays = read_model(path, "network")
    write_model(path, "network", settings, arrays | {"output.bias": arrays["output.bias"] + 1})
    assert describe(f"weights={path}") == {"network", "descriptors"}


def test_a_file_counts_by_its_bytes_whatever_its_size_and_time(tmp_path):
    (path := tmp_path / "a").write_text("one")
    facts, keys = path.stat(), [content_key(value) for value in (path, str(path), {"clip": [tmp_path]})]
    time.sleep(0.02)
    path.write_text("two")
    os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert not set(keys) & {content_key(value) for value in (path, str(path), {"clip": [tmp_path]})}


def test_edits_of_a_users_code_its_imports_and_its_files_are_seen(describe, tmp_path, monkeypatch):
    def in_a_new_process():
        for name in [name for name in sys.modules if name.startswith("edited_")]:
            del sys.modules[name]
        monkeypatch.setattr(code_keys, "IMPORTED_AT_S", time.time() + 0.01)
        note_callers_modules()
        return describe(words)

    files = {
        "edited_idea.py": "class Mine:\n meanings = {'mine.x': ''}\n def __init__(self, table, folder): ...\n"
        " def describe(self, view):\n  from edited_parts.deep import VALUE\n  return {'mine.x': VALUE}\n",
        "edited_parts/deep.py": "from . import deeper\nVALUE = 1\n",
        "edited_parts/deeper.py": "",
        "table.txt": "",
        "models/one.txt": "",
        "unrelated.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    words = "+descriptors.members.mine._target_=edited_idea.Mine +descriptors.members.mine.table=table.txt"
    words += " +descriptors.members.mine.folder=[models]"
    assert [in_a_new_process(), in_a_new_process()] == [{"descriptors"}, set()]
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}# edited")
        assert in_a_new_process() == (set() if name == "unrelated.py" else {"descriptors"}), name

    # What a notebook holds in memory is neither served from the cache nor left in it.
    time.sleep(0.03)
    (tmp_path / "edited_idea.py").write_text(files["edited_idea.py"] + "# not yet reloaded")
    assert [describe(words), in_a_new_process(), in_a_new_process()] == [{"descriptors"}] * 2 + [set()]
    note_callers_modules()
    assert describe(words) == {"descriptors"}


def test_our_own_uncommitted_edits_are_seen_by_the_stages_after_them(tmp_path, monkeypatch):
    def keys():
        for remembered in (code_keys._own_key, code_keys._own_text_key, code_keys._own_files):
            remembered.cache_clear()
        return [
            code_keys.code_key(**options) for options in ({"only": "segmentation"}, {"without": ("classifiers",)}, {})
        ]

    copy = shutil.copytree(code_keys._PACKAGE, tmp_path / "crowdlab", ignore=shutil.ignore_patterns("weights"))
    with monkeypatch.context() as patch:
        patch.setattr(code_keys, "_PACKAGE", copy)
        patch.setattr(code_keys, "IMPORTED_AT_S", np.inf)
        for name, changed in {"segmentation/peaks": 3, "tracking/kalman": 2, "classifiers/voting": 1, "cli": 0}.items():
            before = keys()
            (copy / f"{name}.py").write_text("# edited")
            assert [a != b for a, b in zip(before, keys(), strict=True)] == [False] * (3 - changed) + [True] * changed
    keys()


def test_warm_figures_equal_cold_ones_and_a_new_seed_costs_nothing(empty_cache, mini_root, tmp_path, work):
    def score(**more):
        words = {"benchmark": "mot", "sequences": ["Mini"], "device": "cpu", "workers": 1, "data_root": tmp_path}
        return work(lambda: results.append(crowdlab.evaluate(**words, **more)))

    results = []
    shutil.copytree(mini_root / "mot", tmp_path / "mot")
    assert [score(cache=False), score(), score(seed=1)] == [{"network", "tracker"}] * 2 + [set()]
    assert main(["cache", "clear", "evaluations"]) == 0
    assert score() == {"tracker"}
    assert all(result == results[0] for result in results)
    assert all(np.array_equal(result.tallies["hota_hits"], results[0].tallies["hota_hits"]) for result in results)

    labels = next(tmp_path.rglob("gt.txt"))
    labels.write_text(labels.read_text().partition("\n")[2])
    assert (score(), results[-1].scores == results[0].scores) == ({"tracker"}, False)


def test_a_filled_cache_leaves_a_job_only_its_fitting(empty_cache, mini_root, tmp_path, work):
    words = ["benchmark=med", f"data_root={mini_root}", "workers=1", "device=cpu", *TINY.split()]
    assert work(lambda: main(["cache", "fill", *words, "compute=false"])) == set()
    assert work(lambda: main(["cache", "fill", "-m", *words, "seed=0,1", "hydra/launcher=ray"])) == {
        "network",
        "descriptors",
    }
    assert work(lambda: main(["eval", *words, "seed=2", f"out={tmp_path}/out"])) == set()
    assert (tmp_path / "out/metrics.json").exists()


def test_run_keeps_no_results(empty_cache, tmp_path):
    frames = crowdlab.SimulatedClip(replace(crowdlab.Scenario(), duration_s=0.2, camera=crowdlab.Camera(256, 192)))
    video = write_video(tmp_path / "a.mp4", [frame.image for frame in frames], 25)
    assert main(["run", str(video), "exact=true", "device=cpu", f"out={tmp_path}/out"]) == 0
    assert {entry.kind for entry in entries()} == {"networks"}


@trials(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.lists(st.tuples(st.sampled_from(["outputs", "descriptions"]), st.integers(1, 70_000)), max_size=20))
def test_the_cache_stays_within_its_limit(tmp_path, monkeypatch, writes):
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("CROWDLAB_CACHE_GB", "0.0001")
    for kind, size in writes:
        assert len(cached_arrays(kind, key_of(size), lambda size=size: {"a": np.zeros(size, np.uint8)})["a"]) == size
        assert sum(entry.size_bytes for entry in entries()) <= 100_000


def test_outputs_go_first_and_then_the_longest_unused(tmp_path, monkeypatch):
    def is_kept(kind, name):
        computed = []
        cached_arrays(kind, key_of(name), lambda: computed.append(1) or {"a": np.zeros(25_000, np.uint8)})
        time.sleep(0.01)
        return not computed

    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path))
    monkeypatch.setenv("CROWDLAB_CACHE_GB", "0.0001")
    uses = [("descriptions", name) for name in "ab"] + [("outputs", "o")] + [("descriptions", name) for name in "acd"]
    assert [is_kept(*use) for use in uses] == [False, False, False, True, False, False]
    assert {entry.path.stem for entry in entries() if entry.size_bytes} == set(map(key_of, "acd"))


def test_two_jobs_that_want_one_entry_compute_it_once(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path))
    computed = []
    with ThreadPoolExecutor(2) as pool:
        for _ in range(2):
            pool.submit(
                cached_arrays, "descriptions", key_of(), lambda: computed.append(time.sleep(0.2)) or {"a": np.ones(1)}
            )
    assert len(computed) == 1


def test_clearing_removes_nothing_but_entries(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path))
    cached_arrays("outputs", key_of(), lambda: {"a": np.zeros(300_000, np.uint8)})
    (tmp_path / "outputs/mine.npz").touch()
    assert [main(["cache"]), main(["cache", "clear"]), main(["cache", "clear", "everything"])] == [0, 0, 2]
    assert [line.split(": ")[1][:6] for line in capsys.readouterr().out.splitlines() if "limit" in line] == [
        "0.3 MB",
        "0.0 MB",
    ]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [Path(tmp_path, "outputs/mine.npz")]
    monkeypatch.setenv("CROWDLAB_CACHE_GB", "lots")
    assert main(["cache"]) == 2
