import itertools
import json
import math
import os
import shutil
import time
from datetime import UTC, datetime

import av
import cv2
import numpy as np
import pytest
from footage import drifting, read_csv, started, wait_for, write_video
from servers import HttpCamera, RtspCamera, free_port

from crowdlab import Frame, InputError, SimulatedClip, analyze
from crowdlab.cli import main
from crowdlab.video.feeds import NetworkFeed, WebcamFeed, shown_name
from crowdlab.video.freezing import Freezing
from crowdlab.video.live_stream import LiveStream

PASSWORD = "s3cr_@t!"
needs_server = pytest.mark.skipif(not shutil.which("mediamtx") or os.name == "nt", reason="needs MediaMTX")


def stream_of(feed, **settings):
    return LiveStream(feed, **{"max_lag_s": 0.5, "outage_s": 1.0, "frozen_s": 1.0, "max_retry_s": 8.0} | settings)


@pytest.fixture
def camera(tmp_path, panic_scenario):
    images = [frame.image for frame in itertools.islice(SimulatedClip(panic_scenario), 30)]
    (camera := RtspCamera(tmp_path, images + images[-2:0:-1], PASSWORD)).start()
    yield camera
    camera.kill()


@needs_server
def test_a_camera_is_followed_through_an_outage_and_its_password_is_nowhere(camera, tmp_path):
    def rows():
        return [row for path in sorted(tmp_path.glob("o/*/frames.csv")) for row in read_csv(path)]

    def next_outage_line():
        return next(line for text in process.stdout if (line := json.loads(text))["kind"] == "outage")

    process = started("env:GATE", f"out={tmp_path / 'o'}", "live.segment_s=3", env=os.environ | {"GATE": camera.url})
    try:
        wait_for(lambda: len(rows()) > 15)
        camera.kill()
        killed, begun = datetime.now(UTC), next_outage_line()
        camera.start()
        ended, seen = next_outage_line(), len(rows())
        wait_for(lambda: len(rows()) > seen + 35)
    finally:
        process.terminate()
        printed = "".join(process.communicate())
    assert process.returncode == 1
    assert (begun["phase"], begun["end_s"], ended["phase"], ended["start_utc"]) == (
        "start", None, "end", begun["start_utc"]
    )  # fmt: skip
    assert abs((datetime.fromisoformat(begun["start_utc"]) - killed).total_seconds()) < 2
    assert not [row for row in rows() if ended["start_s"] + 1e-3 < float(row["time_s"]) < ended["end_s"]]
    assert np.mean([float(row["count"]) for row in rows()]) == pytest.approx(14, abs=3)
    assert [row["utc"] for row in rows()] == sorted(row["utc"] for row in rows())
    segments = list(tmp_path.glob("o/*"))
    assert len(segments) > 1
    for segment in segments:
        with av.open(segment / "annotated.mp4") as video:
            assert len(list(video.decode(video=0))) == len(read_csv(segment / "frames.csv"))
        assert json.loads((segment / "run.json").read_bytes())["finished"]
    assert [row["kind"] for segment in segments for row in read_csv(segment / "events.csv")].count("outage") == 1
    assert "s3cr_" not in printed + str([(path, path.read_bytes()) for path in tmp_path.glob("o/*/*")])


@needs_server
def test_a_wrong_password_is_refused_and_not_shown(camera, capsys):
    assert main(["run", camera.url.replace(PASSWORD, "s3cr_et")]) == 2
    assert "401" in (message := capsys.readouterr().err)
    assert "s3cr_" not in message


def test_a_camera_that_is_off_is_refused_with_no_password_in_the_traceback():
    with pytest.raises(InputError, match="refused") as caught:
        analyze(f"rtsp://admin:{PASSWORD}@127.0.0.1:{free_port()}/gate")
    assert (PASSWORD in str(caught.value), caught.value.__cause__, caught.value.__context__) == (False, None, None)


@pytest.mark.parametrize("rest", ["u:secret@gate:554/a", "gate:554/user=u_password=secret", "gate:554?pw=secret"])
def test_only_the_host_is_shown(rest):
    assert shown_name(f"RTSP://{rest}") == "rtsp://gate:554"


def test_silence_and_a_stuck_picture_are_events_and_never_calm():
    moving = drifting(60)
    with HttpCamera([*moving[:15], 2.5, *moving[15:20], *[moving[20]] * 20, *moving[21:]]) as camera:
        states = []
        for result in analyze(camera.url, method="trajectory", live={"outage_s": 1, "frozen_s": 1}):
            kind = result.frame.fault.kind if result.frame.fault else "seen"
            assert math.isnan(result.anomaly_score) == (kind != "seen") == (result.frame.fault in result.events)
            states += [kind] * (states[-1:] != [kind])
            if len(states) == 5:
                break
    assert states == ["seen", "outage", "seen", "frozen", "seen"]
    assert result.frame.time_s == pytest.approx(6.5, abs=1.5), "by the clock, and not at FFmpeg's 25 fps"


def test_an_empty_scene_with_noise_is_not_frozen():
    freezing, rng = Freezing(1.0), np.random.default_rng(0)
    images = (cv2.add(drifting(1)[0], rng.integers(0, 2, (96, 128, 3), np.uint8)) for _ in range(30))
    assert {freezing.since_s(Frame(n + 1, n / 10, image)) for n, image in enumerate(images)} == {None}


def test_a_slow_reader_loses_frames_and_not_time():
    with HttpCamera(drifting(60)) as camera:
        frames = iter(stream_of(NetworkFeed(camera.url)))
        *_, (last, now) = ((next(frames), datetime.now(UTC), time.sleep(0.5))[:2] for _ in range(6))
    assert last.number > 15
    assert (now - last.utc).total_seconds() < 1.2


def test_attempts_to_reconnect_thin_out():
    with HttpCamera(drifting(15)) as camera:
        source = stream_of(NetworkFeed(camera.url))
        wait_for(lambda: len(camera.requests) == 4)
        source.close()
    assert np.diff(camera.requests[1:4]) == pytest.approx([1, 2], abs=0.45)


@pytest.mark.parametrize("name", ["a.mkv", "a.ts"])
def test_a_file_on_a_web_server_is_read_whole_and_once(tmp_path, name):
    with HttpCamera(files={f"/{name}": write_video(tmp_path / name, drifting(90)).read_bytes()}) as server:
        assert main(["run", server.url + name, "method=trajectory", f"out={tmp_path / 'o'}"]) == 0
    assert [row["time_s"] for row in read_csv(tmp_path / "o/frames.csv")] == [f"{n / 10:.4f}" for n in range(90)]


def test_a_webcam_that_is_unplugged_is_opened_again(monkeypatch):
    class Capture:
        def __init__(self, index):
            self.read = itertools.chain(((True, image) for image in drifting(3)), [(False, None)]).__next__
            self.get, self.release = (lambda _: 30.0), (lambda: None)

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    frames = itertools.takewhile(lambda frame: frame.number < 5, stream_of(WebcamFeed(0)))
    assert [key for key, _ in itertools.groupby(frame.is_outage for frame in frames)] == [False, True, False]
