"""Footage as people really have it gives the clean file's frames."""

import io
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import drifting, write_video
from PIL import Image

from crowdlab import InputError, SimulatedClip, analyze
from crowdlab.video.opening import open_source

IMAGES = drifting(6)


def assert_shows(source, images):
    frames = list(source)
    assert [frame.number for frame in frames] == list(range(1, len(images) + 1))
    assert max(cv2.absdiff(frame.image, image).mean() for frame, image in zip(frames, images, strict=True)) < 5
    assert source.problems == []


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        *((f"a.{suffix}", {}) for suffix in ("MP4", "mov", "mkv", "avi", "ts", "flv")),
        ("a.webm", {"codec": "libvpx-vp9"}),
        ("a.avi", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
        ("a.mp4", {"pix_fmt": "yuv420p10le"}),
    ],
)
def test_containers_and_depths(tmp_path, name, traits):
    source = open_source(write_video(tmp_path / name, IMAGES, **traits))
    assert_shows(source, IMAGES)
    assert [frame.time_s for frame in source] == pytest.approx(np.arange(6) / 10)


def test_grey_video_of_an_odd_size(tmp_path):
    images = [cv2.cvtColor(image[:95, :127, 0], cv2.COLOR_GRAY2BGR) for image in IMAGES]
    assert_shows(open_source(write_video(tmp_path / "a.mkv", images, codec="ffv1", pix_fmt="gray")), images)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi"])
def test_ntsc_time_does_not_drift(tmp_path, suffix):
    path = write_video(tmp_path / f"a.{suffix}", drifting(1, (16, 16)) * 1001, Fraction(30000, 1001))
    *_, last = open_source(path)
    assert (last.number, last.time_s) == (1001, pytest.approx(1000 * 1001 / 30000, abs=1e-3))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_each_turn_of_a_phone(tmp_path, degrees):
    stored = [np.rot90(image, -degrees // 90).copy() for image in IMAGES]
    assert_shows(open_source(write_video(tmp_path / "a.mov", stored, rotation_deg=degrees)), IMAGES)


def test_interlaced_video_shows_one_moment(tmp_path):
    moments = [image[..., [0, 0, 0]].copy() for image in IMAGES]
    woven = [np.where(np.arange(96)[:, None, None] % 2, np.roll(image, 20, 1), image) for image in moments]
    path = write_video(tmp_path / "a.ts", woven, flags=av.codec.context.Flags.interlaced_dct)
    assert_shows(open_source(path), moments)


def test_a_change_of_size_keeps_the_first(tmp_path):
    halves = IMAGES[:3], [cv2.resize(image, None, fx=2, fy=2) for image in IMAGES[3:]]
    parts = (write_video(tmp_path / f"{n}.ts", half).read_bytes() for n, half in enumerate(halves))
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    source = open_source(tmp_path / "a.ts")
    assert_shows(source, IMAGES)
    assert [frame.time_s for frame in source] == pytest.approx(np.arange(6) / 10, abs=0.01)


def test_sound_and_a_cover_picture_come_first(tmp_path):
    with av.open(write_video(tmp_path / "plain.mp4", IMAGES)) as plain, av.open(tmp_path / "a.mp4", "w") as container:
        sound, cover = container.add_stream("aac", 8000, layout="mono"), container.add_stream("mjpeg")
        cover.codec_context.pix_fmt, cover.disposition = "yuvj420p", av.stream.Disposition.attached_pic
        video = container.add_stream_from_template(plain.streams.video[0])
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux([*cover.encode(av.VideoFrame(640, 480, "yuvj420p")), *sound.encode(silence), *sound.encode()])
        for packet in (packet for packet in plain.demux() if packet.size):
            packet.stream = video
            container.mux(packet)
    assert_shows(open_source(tmp_path / "a.mp4"), IMAGES)


def test_squeezed_pixels_give_the_same_people_and_alarm(tmp_path, panic_video, panic_scenario):
    squeezed = [cv2.resize(frame.image, None, fx=0.5, fy=1) for frame in SimulatedClip(panic_scenario)]
    path = write_video(tmp_path / "a.mp4", squeezed, sample_aspect_ratio=Fraction(2))
    clean, found = list(analyze(panic_video)), list(analyze(path))
    assert np.mean([r.count for r in found]) == pytest.approx(np.mean([r.count for r in clean]), rel=0.05)
    assert np.argmax([r.alarm for r in found]) == pytest.approx(np.argmax([r.alarm for r in clean]), abs=2)
    assert found[20].people.boxes[:, 2].max() == pytest.approx(clean[20].people.boxes[:, 2].max() / 2, abs=4)


def test_pictures_of_every_depth_and_turn(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), IMAGES[0].astype(np.uint16) * 257)
    cv2.imwrite(str(tmp_path / "2.PNG"), cv2.cvtColor(IMAGES[1], cv2.COLOR_BGR2BGRA))
    (exif := Image.Exif())[0x0112] = 6  # to be shown a quarter turn clockwise
    Image.fromarray(np.rot90(IMAGES[2][..., ::-1])).save(tmp_path / "10.JPG", exif=exif, quality=95)
    (tmp_path / "thumbnails.jpg").mkdir()
    assert_shows(open_source(tmp_path, fps=5), IMAGES[:3])
    assert_shows(open_source(tmp_path / "10.JPG"), IMAGES[2:3])


def test_bare_jpegs_have_no_rate_to_guess(tmp_path):
    (path := tmp_path / "a.mjpeg").write_bytes(b"".join(cv2.imencode(".jpg", image)[1].tobytes() for image in IMAGES))
    with pytest.raises(InputError, match="fps="):
        open_source(path)
    assert [frame.time_s for frame in open_source(path, fps=2)] == [0, 0.5, 1, 1.5, 2, 2.5]


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        *((f"a.{suffix}", {}) for suffix in ("mp4", "mkv", "ts")),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.webm", {"codec": "libvpx"}),
        ("a.mkv", {"codec": "mjpeg", "pix_fmt": "yuvj420p"}),
    ],
)
def test_frames_after_a_hole_keep_their_numbers(tmp_path, name, traits):
    data = (path := write_video(tmp_path / name, drifting(60), gop_size=10, **traits)).read_bytes()
    (damaged := io.BytesIO(data)).seek(len(data) * 4 // 10)
    damaged.write(bytes(len(data) // 10))
    path.write_bytes(damaged.getvalue())
    frames = list(source := open_source(path))
    assert 35 < len(frames) < frames[-1].number == 60
    assert [frame.number for frame in frames] == [round(10 * frame.time_s) + 1 for frame in frames]
    assert "could not be decoded" in " ".join(source.problems)


def test_a_truncated_avi_has_lost_its_index_and_still_plays(tmp_path):
    data = (path := write_video(tmp_path / "a.avi", drifting(60), codec="mpeg4")).read_bytes()
    path.write_bytes(data[: len(data) * 2 // 3])
    assert len(list(source := open_source(path))) > 20
    assert "cut short" in source.problems[-1]


@pytest.mark.parametrize("name", ["a.mkv", "a.ts"])
def test_a_file_that_lacks_only_its_last_moments_says_so(tmp_path, name):
    data = (path := write_video(tmp_path / name, drifting(30), fps=30)).read_bytes()
    path.write_bytes(data[:-501])
    assert len(list(source := open_source(path))) > 10
    assert "cut short" in " ".join(source.problems)


def test_a_trimmed_mp4_is_not_damaged(tmp_path):
    data = (path := write_video(tmp_path / "a.mp4", drifting(60), gop_size=10)).read_bytes()
    start = data.index(b"elst") + 12  # the length of its one edit, in milliseconds
    path.write_bytes(data[:start] + (2000).to_bytes(4) + data[start + 4 :])
    assert_shows(open_source(path), drifting(20))


def test_frames_that_a_decoder_passes_over_without_a_word_are_listed(tmp_path):
    """H.265 does so with those whose key frame is gone."""
    with (
        av.open(write_video(tmp_path / "whole.mkv", drifting(30), codec="libx265", gop_size=10)) as whole,
        av.open(tmp_path / "a.mkv", "w") as copy,
    ):
        stream = copy.add_stream_from_template(whole.streams.video[0])
        for index, packet in enumerate(packet for packet in whole.demux() if packet.size):
            packet.stream = stream
            copy.mux([packet] * (index != 1))
    frames = list(source := open_source(tmp_path / "a.mkv"))
    assert len(frames) < 29
    assert source.problems
