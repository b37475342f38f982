"""Nothing is lost: signals, a full disk, resuming, and runs at the same time."""

import json
import os
import shutil
import signal
import tracemalloc
from contextlib import ExitStack
from unittest.mock import Mock

import av
import numpy as np
import pytest
from footage import drifting, exported_networks, read_csv, started, wait_for, write_video
from paths import along, boxes_of

from crowdlab.cli import main
from crowdlab.interruptions import interruptible, uninterrupted
from crowdlab.outputs import claiming, continuing, hindsight, run_folder
from crowdlab.outputs.run_folder import RunFolder
from crowdlab.segmentation.given import GivenDetections
from crowdlab.storage import mot_rows
from crowdlab.storage.cache import cached_arrays

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")
SCENE = "zones: {hall: [[100, 20], [300, 20], [300, 230], [100, 230]]}\nlines: {door: [[200, 0], [200, 240]]}\n"
GROUND = "ground: {pixels: [[0, 0], [320, 0], [320, 240], [0, 240]], metres: [[0, 0], [6, 0], [6, 5], [0, 5]]}"
TABLES = ("frames.csv", "tracks.txt", "events.csv", "summary.json")


def passers_by(folder, duration_s):
    """Someone stands throughout, unseen around frame 95, and someone else crosses every 4 s."""
    paths = [along((start_s, 20, 110), (start_s + 4.2, 300, 110)) for start_s in range(0, duration_s, 4)]
    paths += [along((0, 150, 225), (9, 150, 225)), along((9.8, 150, 225), (duration_s, 150, 225))]
    boxes = boxes_of(paths, duration_s, 10, jitter_px=0.5)
    (folder / "d.txt").write_text("".join(mot_rows.format_rows(*frame) for frame in boxes.items()))
    (folder / "scene.yaml").write_text(SCENE + GROUND)
    return [f"detections={folder / 'd.txt'}", f"scene={folder / 'scene.yaml'}"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The words of a run, and its folder when nothing stops it."""
    folder = tmp_path_factory.mktemp("whole")
    images = [np.pad(corner, ((144, 0), (192, 0), (0, 0))) for corner in drifting(200)]
    words = [str(write_video(folder / "a.mp4", images)), *passers_by(folder, 20)]
    assert main(["run", *words, f"out={folder / 'out'}"]) == 0
    return words, folder / "out"


def times_in(video):
    with av.open(video) as container:
        return [frame.time for frame in container.decode(video=0)]


def assert_rows_are_whole(out):
    for name in ("frames.csv", "tracks.txt", "events.csv"):
        assert (out / name).read_bytes().endswith(b"\n")
    assert 0 < len(read_csv(out / "frames.csv")) < 200
    assert not json.loads((out / "run.json").read_bytes())["finished"]


def assert_resumes_to(whole, out):
    assert main(["run", *whole[0], f"out={out}", "resume=true"]) == 0
    assert [(out / name).read_bytes() for name in TABLES] == [(whole[1] / name).read_bytes() for name in TABLES]
    assert times_in(out / "annotated.mp4") == pytest.approx(np.arange(200) / 10, abs=1e-3)
    assert sorted(os.listdir(out)) == sorted(os.listdir(whole[1]))  # noqa: PTH208


def interrupt_at(number, monkeypatch):
    def add(self, result, original=RunFolder.add):
        if result.frame.number == number:
            raise KeyboardInterrupt
        original(self, result)

    monkeypatch.setattr(RunFolder, "add", add)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_whole_rows_and_a_video_and_the_run_resumes(whole, tmp_path, name):
    slowly = (
        "import signal, time; from crowdlab.outputs.tables import Tables as T; add = T.add\n"
        "T.add = lambda *given: time.sleep(0.02) or add(*given); signal.signal(2, signal.default_int_handler)"
    )
    process = started(*whole[0], f"out={tmp_path}", preamble=slowly)
    wait_for(lambda: (tmp_path / "frames.csv").exists() and len(read_csv(tmp_path / "frames.csv")) > 90)
    process.send_signal(getattr(signal, name))
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (-9 if name == "SIGKILL" else 1)
    assert_rows_are_whole(tmp_path)
    assert len(times_in(tmp_path / "annotated.mp4")) > 50
    assert_resumes_to(whole, tmp_path)


@posix_only
@pytest.mark.parametrize(("render", "limit_bytes"), [("false", 14_000), ("true", 60_000)])
def test_a_full_disk_leaves_whole_rows(whole, tmp_path, render, limit_bytes):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit_bytes}, {limit_bytes}))"
    process = started(*whole[0], f"out={tmp_path}", f"render={render}", preamble=limit)
    (line,) = process.communicate()[1].splitlines()
    assert (process.returncode, "resume=true" in line) == (1, True)
    assert_rows_are_whole(tmp_path)
    if render == "true":
        assert len(times_in(tmp_path / "annotated.mp4")) > 10
        assert_resumes_to(whole, tmp_path)


def test_a_late_resume_keeps_ids_episodes_and_totals(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(continuing, "_RUN_UP_S", 3.0)
    for number in (95, 150):
        with monkeypatch.context() as patch:
            interrupt_at(number, patch)
            assert main(["run", *whole[0], f"out={tmp_path}", "resume=true"]) == 1
    assert main(["run", *whole[0], f"out={tmp_path}", "resume=true"]) == 0
    tracks, expected = (mot_rows.read_table(folder / "tracks.txt") for folder in (tmp_path, whole[1]))
    assert tracks == pytest.approx(expected, abs=1)
    assert (tmp_path / "summary.json").read_text() == (whole[1] / "summary.json").read_text()
    found, expected = (
        [[*row.values()][:4] + [row["reason"]] for row in read_csv(f / "events.csv")] for f in (tmp_path, whole[1])
    )
    assert found == expected
    assert len(times_in(tmp_path / "annotated.mp4")) == 200


def test_resume_touches_neither_a_finished_run_nor_one_of_other_inputs(whole, tmp_path, monkeypatch, capsys):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.glob("o/*")}

    shutil.copytree(whole[1], tmp_path / "o")
    before, other = contents(), write_video(tmp_path / "a.mp4", drifting(201, (240, 320))[1:])
    assert main(["run", *whole[0], f"out={tmp_path / 'o'}", "resume=true"]) == 0
    assert main(["run", *whole[0], f"out={tmp_path / 'o'}", "resume=true", "blur=true"]) == 2
    assert main(["run", str(other), *whole[0][1:], f"out={tmp_path / 'o'}", "resume=true"]) == 2
    assert [line.split("another ")[1][:4] for line in capsys.readouterr().err.splitlines()] == ["blur", "sour"]
    assert contents() == before


def test_an_unfinished_aggregate_run_holds_no_track(whole, tmp_path, monkeypatch):
    interrupt_at(95, monkeypatch)
    assert main(["run", *whole[0], f"out={tmp_path}", "privacy=aggregate"]) == 1
    saved = json.loads((tmp_path / "progress.json").read_bytes())
    assert not (tmp_path / "tracks.txt").exists()
    assert {(event["track_id"], event["x"]) for event in saved["ongoing"] + saved["summary"]["events"]} == {
        (None, None)
    }


def test_a_folder_in_use_is_refused_even_with_overwrite(whole, tmp_path, capsys):
    with claiming.locked(tmp_path):
        assert main(["run", *whole[0], f"out={tmp_path}", "overwrite=true"]) == 2
    assert "Another run" in capsys.readouterr().err


def test_runs_that_start_together_rebuild_a_damaged_cache_and_get_a_folder_each(tmp_path, panic_run):
    cache = exported_networks(tmp_path / "cache")
    for path in cache.iterdir():
        path.write_bytes((data := path.read_bytes())[:900_000] + bytes(1000) + data[901_000:])
    video, environment = (
        write_video(tmp_path / "a.mp4", drifting(3)),
        os.environ | {"CROWDLAB_CACHE": str(cache.parent)},
    )
    processes = [started(video, cwd=tmp_path, env=environment) for _ in range(2)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 2
    assert sorted(path.parent.name for path in tmp_path.glob("runs/*/report.html")) == ["a", "a-2"]
    assert any(bytes(1000) != path.read_bytes()[900_000:901_000] for path in cache.iterdir())


def test_no_damage_to_a_cache_entry_is_believed(tmp_path, monkeypatch):
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path))
    cached_arrays("kind", "key", lambda: {"a": np.arange(4)})
    data = (path := tmp_path / "kind/key.npz").read_bytes()
    for index in range(len(data)):
        path.write_bytes(data[:index] + bytes([data[index] ^ 0xFF]) + data[index + 1 :])
        assert cached_arrays("kind", "key", lambda: {"a": np.arange(4)})["a"].tolist() == [0, 1, 2, 3]


def test_tracks_revised_in_stretches_equal_those_revised_whole(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(mot_rows, "_BLOCK_ROWS", 30)
    monkeypatch.setattr(hindsight, "_STRETCH_S", 2.0)
    monkeypatch.setattr(hindsight, "_MARGIN_S", 4.0)
    assert main(["run", *whole[0], f"out={tmp_path}", "render=false"]) == 0
    for name, delimiter in ("tracks.txt", ","), ("trajectories.txt", " "):
        found, expected = (np.unique(np.loadtxt(f / name, delimiter=delimiter), axis=0) for f in (tmp_path, whole[1]))
        assert found == pytest.approx(expected, abs=0.011)
        assert len(found) == len(np.loadtxt(tmp_path / name, delimiter=delimiter))


def test_memory_does_not_grow_with_the_number_of_rows(tmp_path, monkeypatch):
    def peak_bytes(count):
        rows = (f"{n},{k},{90 * k},20,40,100,0.9\n" for n in range(1, count + 1) for k in range(50))
        (tmp_path / "tracks.txt").write_text("".join(rows))
        frames = {"frame": np.arange(1.0, count + 1), "time_s": np.arange(count) * 2.0}
        tracemalloc.start()
        GivenDetections(tmp_path / "tracks.txt")
        assert hindsight.revise_tracks(tmp_path, frames, 0.5, None, None, Mock(add=len), ExitStack()) == 50
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    monkeypatch.setattr(mot_rows, "_BLOCK_ROWS", 500)
    assert peak_bytes(80)[0] > peak_bytes(800)[0] / 1.2


def test_resume_takes_the_newest_folder_and_smooths_only_once(whole, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(whole[1], "runs/a-2")
    with monkeypatch.context() as patch:
        patch.setattr(run_folder, "write_report", Mock(side_effect=KeyboardInterrupt))
        assert main(["run", *whole[0]]) == 1
    assert main(["run", *whole[0], "resume=true"]) == 0
    assert (tmp_path / "runs/a/tracks.txt").read_bytes() == (whole[1] / "tracks.txt").read_bytes()


@posix_only
def test_workers_end_with_a_command_that_is_killed(tmp_path):
    video = write_video(tmp_path / "a.mp4", drifting(1) * 3000)
    process = started(video, video, "method=trajectory", "workers=2", f"out={tmp_path / 'o'}")
    wait_for(lambda: len(list(tmp_path.glob("o/*/frames.csv"))) == 2)
    process.kill()
    process.communicate(timeout=30)  # the workers share its pipes
    assert not list(tmp_path.glob("o/*/report.html"))


def test_a_signal_waits_for_work_that_must_not_be_cut():
    done = []
    with pytest.raises(KeyboardInterrupt), interruptible(), uninterrupted():
        done += [signal.raise_signal(signal.SIGTERM), "all"]
    assert done == [None, "all"]
