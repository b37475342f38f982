import cv2
import numpy as np
import pytest
from footage import noise, read_csv, write_video

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.cli import main
from crowdlab.outputs.blurring import Blurring
from crowdlab.records import Frame, FrameResult, People, Sighting
from crowdlab.scene import Scene
from crowdlab.simulation.cast import Actor
from crowdlab.video.video_file import VideoFile

CAMERA = Camera(320, 240)


def unseen(frame):
    return FrameResult(frame, People.nobody(), 0, 0, (), None, Sighting(People.nobody()))


def test_a_missed_person_stays_blurred_however_long_they_stand():
    actors = Actor(((0, 3, 12), (4, 9, 12))), Actor(((1, -7, 12), (6, -2, 12), (200, -2, 12)))
    blurring = Blurring(Scene(), whole=False)
    for frame, truth in SimulatedClip(Scenario(150, 2, actors=actors, pillars=0, camera=CAMERA)).with_truth():
        is_sharp = (blurring.apply(frame.image, unseen(frame)) == frame.image).all(axis=2)
        assert is_sharp[truth.id_map > 0].sum() <= 0.02 * (truth.id_map > 0).sum() + 1
    assert (truth.id_map > 0).any()
    assert is_sharp[:, 160:].mean() > 0.99, "where the first person stood is sharp again"


def test_ignored_regions_are_blurred_since_nobody_is_sought_there():
    image, blurring = (
        noise(1)[0],
        Blurring(Scene((np.array([(0, 0), (31, 0), (31, 47), (0, 47)], np.int32),)), whole=False),
    )
    *_, last = (blurring.apply(image, unseen(Frame(n + 1, n, image))) for n in range(3))
    assert (last[:, 32:] == image[:, 32:]).all()
    assert last[:, :32].std() < image.std() / 3


def test_a_method_without_the_network_blurs_everything(tmp_path):
    images = [frame.image for frame in SimulatedClip(Scenario(2, 10, walkers=0, standers=5, camera=CAMERA))]
    assert (
        main(["run", str(write_video(tmp_path / "a.mp4", images)), "method=trajectory", "blur=true", f"out={tmp_path}"])
        == 0
    )
    *_, last = VideoFile(tmp_path / "annotated.mp4")
    assert (
        np.abs(cv2.Laplacian(last.image[:200], cv2.CV_32F)).max()
        < 25
        < np.abs(cv2.Laplacian(images[-1], cv2.CV_32F)).max() / 4
    )


def test_aggregate_leaves_no_picture_track_or_cache(panic_video, panic_run, tmp_path, monkeypatch):
    monkeypatch.setenv("CROWDLAB_CACHE", str(tmp_path / "cache"))
    assert main(["run", str(panic_video), "privacy=aggregate", f"out={tmp_path}"]) == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["events.csv", "frames.csv", "report.html", "run.json"]
    assert "data:image" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert read_csv(tmp_path / "frames.csv") == read_csv(panic_run / "frames.csv")
    assert read_csv(tmp_path / "events.csv") == [
        row | dict.fromkeys(("track_id", "x", "y") if row["track_id"] else (), "")
        for row in read_csv(panic_run / "events.csv")
    ]


@pytest.mark.parametrize(
    "words", [["privacy=aggregate", "masks=true"], ["privacy=aggregate", "render=true"], ["privacy=true"]]
)
def test_a_doubtful_privacy_setting_is_refused(words, tmp_path, capsys):
    assert main(["run", *words, f"out={tmp_path}"]) == 2
    assert "privacy" in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
