import json
import shutil

import av
import cv2
import numpy as np
import pytest
from footage import alarms_in, noise, read_csv, write_video

from crowdlab import SimulatedClip
from crowdlab.cli import main
from crowdlab.metrics.tracking import identity_scores
from crowdlab.outputs.run_folder import RunFolder
from crowdlab.storage import mot_rows


@pytest.fixture(autouse=True)
def work_in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def short_video(tmp_path):
    return str(write_video(tmp_path / "short.mp4", noise(5)))


def test_the_panic_is_one_event_with_a_reason(panic_run, panic_scenario):
    frames, (event,) = read_csv(panic_run / "frames.csv"), alarms_in(panic_run)
    assert list(frames[0]) == ["frame", "time_s", "count", "anomaly_score", "alarm"]
    assert list(event) == ["kind", "start_s", "end_s", "track_id", "x", "y", "score", "reason"]
    assert 0 < float(event["start_s"]) - panic_scenario.panic_s < 1.3
    assert "high" in event["reason"]
    alarmed = [row["time_s"] for row in frames if row["alarm"] == "1"]
    assert (alarmed[0], alarmed[-1]) == (event["start_s"], event["end_s"])


def test_counts_tracks_and_masks_match_the_truth(panic_run, panic_scenario):
    truths = [truth for _, truth in SimulatedClip(panic_scenario).with_truth()]
    visible = {number: truth.people[truth.visible_share > 0.2] for number, truth in enumerate(truths, 1)}
    errors = [float(row["count"]) - len(visible[int(row["frame"])]) for row in read_csv(panic_run / "frames.csv")]
    assert len(errors) == len(truths)
    assert np.abs(errors).mean() < 1.2
    assert identity_scores([(visible, mot_rows.by_frame(mot_rows.read_table(panic_run / "tracks.txt")))])["hota"] > 0.65
    mask = cv2.imdecode(np.fromfile(panic_run / "masks/000001.png", np.uint8), cv2.IMREAD_GRAYSCALE) > 0
    assert (mask & (truths[0].id_map > 0)).sum() / (mask | (truths[0].id_map > 0)).sum() > 0.7


def test_video_and_record(panic_run):
    with av.open(f"file:{panic_run / 'annotated.mp4'}") as video:
        assert ((codec := video.streams.video[0].codec_context).name, codec.pix_fmt) == ("h264", "yuv420p")
        assert [frame.time for frame in video.decode(video=0)] == pytest.approx(np.arange(70) / 10, abs=1e-3)
    record = json.loads((panic_run / "run.json").read_text())
    assert (record["format_version"], record["finished"], record["config"]["masks"]) == (1, True, True)
    assert len(record["weights_sha256"]["network"]) == 64
    assert record["stage_seconds"]["detection"] > 0


def test_the_built_in_scene_ends_in_one_alarm(tmp_path, capsys):
    assert main(["run", "render=false"]) == 0
    folder = tmp_path / "runs/built-in_scene"
    assert str(folder / "report.html") in capsys.readouterr().out
    (event,) = alarms_in(folder)
    assert 10 < float(event["start_s"]) < 11.3
    assert not (folder / "annotated.mp4").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.mp4", "does not exist"),
        ("empty.mp4", "is empty"),
        ("words.mp4", "not a video"),
        ("words.txt", "not a video"),
        ("words.png", "no picture"),
        ("folder", "no pictures"),
        ("ftp://user:secret@localhost/a", "must begin with"),
        ("rtsp:/user:secret@localhost/a", "must begin with"),
        ("user:secret@localhost/a", "must begin with"),
        ("localhost/video?user=a&pwd=secret", "must begin with"),
        ("rtsp://user:secret/1@localhost/a", "%2F"),
        ("short.mp4 rtsp://user:secret@localhost/a", "command of its own"),
        ("source=rtsp://user:secret@localhost/a", "takes no address"),
        ("env:NO_SUCH_CAMERA", "is not set"),
        ("short.mp4 resume=true overwrite=true", "leave one of them out"),
        ("short.mp4 live.segment_s=0", "from 0.5 up"),
        ("short.mp4 rendr=false", "did you mean 'render'"),
        ("short.mp4 render=maybe", "true or false"),
        ("short.mp4 fps=0", "fps must be"),
        ("short.mp4 fps=[", "Cannot apply"),
        ("short.mp4 method=other", "choose from: chlac, default"),
        ("short.mp4 tracker=other", "choose from: centroids, default"),
        ("short.mp4 method=paper tracker.memory_s=1", "no setting 'tracker.memory_s'"),
        ("short.mp4 method=paper preprocessor.max_window_px=4", "must be odd"),
        ("short.mp4 classifier=forest", "is for `eval`"),
        ("short.mp4 classifier.vote_price=0.1", "is for `eval`"),
        ("short.mp4 draw=true blur=true", "unblurred"),
        ("short.mp4 tracker.memory_s=long", "must be a number"),
        ("short.mp4 +tracker.colour=3", "Cannot build the tracker"),
        ("short.mp4 weights=words.txt", "not a crowdlab model"),
        ("short.mp4 weights=folder", "neither a model file"),
        ("short.mp4 scene=none.yaml", "Cannot read"),
        ("short.mp4 out=words.txt", "Cannot write"),
        ("short.mp4 ~tracker", "cannot be removed"),
        ("short.mp4 ~descriptors.members.energy", "no descriptor gives"),
        ("short.mp4 descriptors.members.shape=null", "group of settings"),
        ("short.mp4 detector.working_scale.min_area_px=0", "above 0"),
        ("short.mp4 scene=far.yaml", "outside the 64x48 frame"),
        pytest.param("x" * 300, "does not exist", id="long name"),
        ("detections=words.txt", "fps="),
    ],
)
def test_bad_input_gets_status_2_and_one_line(tmp_path, short_video, capsys, arguments, cause):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "far.yaml").write_text("ignore: [[[70, 0], [90, 0], [90, 9]]]")
    for suffix in ("mp4", "txt", "png"):
        (tmp_path / f"words.{suffix}").write_text("Some words.\n" * 500)
    assert main(["run", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert "secret" not in line
    assert not (tmp_path / "runs").exists()


def test_results_are_replaced_only_when_asked(tmp_path, short_video):
    assert main(["run", short_video, "out=o", "masks=true"]) == 0
    (tmp_path / "o/notes.txt").touch()
    assert main(["run", short_video, "out=o"]) == 2
    assert main(["run", "o/annotated.mp4", "out=o", "overwrite=true"]) == 2
    assert main(["run", short_video, "out=o", "render=false", "overwrite=true"]) == 0
    left = {path.name for path in (tmp_path / "o").rglob("*.*")}
    assert left == {"notes.txt", "run.json", "frames.csv", "tracks.txt", "events.csv", "report.html"}


@pytest.mark.parametrize("workers", [1, 2])
def test_each_source_gets_a_folder_and_a_bad_one_stops_no_other(tmp_path, short_video, workers):
    (tmp_path / "b").mkdir()
    sources = [short_video, "missing.mp4", str(shutil.copy(short_video, "b"))]
    assert main(["run", *sources, "out=o", f"workers={workers}"]) == 1
    assert sorted(path.parent.name for path in tmp_path.glob("o/*/report.html")) == ["short", "short-2"]


def test_damage_gives_status_1_and_is_recorded(tmp_path):
    (tmp_path / "frames").mkdir()
    for index, image in enumerate(noise(3, (33, 47, 3)), 1):
        cv2.imwrite(f"frames/{index}.png", image)
    (tmp_path / "frames/2.png").write_bytes(b"")
    assert main(["run", "frames", "fps=5", "out=o"]) == 1
    assert [row["frame"] for row in read_csv(tmp_path / "o/frames.csv")] == ["1", "3"]
    assert "frame 2" in json.loads((tmp_path / "o/run.json").read_text())["source"]["problems"][0]


def test_an_interrupted_run_keeps_its_rows_and_video(tmp_path, short_video, monkeypatch):
    def add(self, result, original=RunFolder.add):
        if result.frame.number == 4:
            raise KeyboardInterrupt
        original(self, result)

    monkeypatch.setattr(RunFolder, "add", add)
    assert main(["run", short_video, "out=o"]) == 1
    assert len(read_csv(tmp_path / "o/frames.csv")) == len(list(av.open("o/annotated.mp4").decode(video=0))) == 3
    assert not json.loads((tmp_path / "o/run.json").read_text())["finished"]


def test_detections_are_tracked_without_their_video(tmp_path):
    (tmp_path / "d.txt").write_text("".join(f"{n},-1,{5 * n},20,40,100,0.9\n" for n in range(1, 31) if n != 12))
    assert main(["run", "detections=d.txt", "fps=10", "out=o"]) == 0
    tracks = np.loadtxt(tmp_path / "o/tracks.txt", delimiter=",")
    assert tracks[:, :3] == pytest.approx(np.array([[n, 1, 5 * n] for n in range(1, 31)]), abs=1)


def test_a_detectors_weak_noise_does_not_prolong_a_track(tmp_path):
    person = [f"{n},-1,{5 * n},20,40,100,0.9\n" for n in range(1, 21)]
    noise = [f"{n},-1,{5 * n + 12 * (-1) ** n},20,40,100,0.02\n" for n in range(21, 61)]
    (tmp_path / "d.txt").write_text("".join(person + noise))
    for out, given in (("usual", []), ("own", ["tracker.max_weak_cost=5.5"])):
        assert main(["run", "detections=d.txt", "fps=10", f"out={out}", *given]) == 0
    assert [len((tmp_path / out / "tracks.txt").read_text().splitlines()) for out in ("usual", "own")] == [20, 60]


def test_blur_hides_people_whom_the_detector_missed(tmp_path, panic_video, panic_scenario):
    (tmp_path / "d.txt").write_text("1,-1,1,1,4,10,1")
    truths = [truth for _, truth in SimulatedClip(panic_scenario).with_truth()]

    def detail(blur, index, region):
        shown = list(av.open(f"{blur}/annotated.mp4").decode(video=0))[index].to_ndarray(format="gray")
        return np.abs(cv2.Laplacian(shown, cv2.CV_32F))[region].mean()

    for blur in ("false", "true"):
        assert main(["run", str(panic_video), "detections=d.txt", f"out={blur}", f"blur={blur}"]) == 0
    for index in (0, 55):
        people = truths[index].id_map[:330] > 0
        assert detail("true", index, np.nonzero(people)) < detail("false", index, np.nonzero(people)) / 3
    assert detail("true", 55, np.s_[:30]) > 0.8 * detail("false", 55, np.s_[:30])
