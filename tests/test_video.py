from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import noise, write_video

from crowdlab import InputError
from crowdlab.video.opening import open_source


def times_of(source):
    return [frame.time_s for frame in source]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_frames_are_timed_by_timestamps_from_the_first(tmp_path, suffix):
    source = open_source(write_video(tmp_path / f"a{suffix}", noise(4), times_s=[5.0, 5.1, 5.5, 5.6]))
    assert times_of(source) == pytest.approx([0, 0.1, 0.5, 0.6], abs=1e-3)
    assert [frame.number for frame in source] == [1, 2, 3, 4]
    assert source.problems == []


def test_avi_with_reordered_frames_keeps_time(tmp_path):
    images = [np.roll(noise(1)[0], shift, 1) for shift in range(40)]  # alike enough to be coded as B-frames
    source = open_source(write_video(tmp_path / "a.avi", images))
    assert times_of(source) == pytest.approx(np.arange(40) / 10)
    assert source.problems == []


def test_frames_keep_their_numbers_around_a_lost_one(tmp_path):
    path = write_video(tmp_path / "a.mp4", noise(12))
    with av.open(path) as container:
        offset = next(p.pos for p in container.demux() if p.pts * p.time_base == Fraction(7, 10))
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 8)
    source = open_source(path)
    frames = list(source)
    assert [frame.number for frame in frames] == [round(10 * frame.time_s) + 1 for frame in frames]
    assert "frame 8 could not be decoded" in source.problems


def test_time_goes_on_across_joined_recordings(tmp_path):
    part = write_video(tmp_path / "part.ts", noise(20)).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part + part)
    assert times_of(open_source(tmp_path / "joined.ts")) == pytest.approx(np.arange(40) / 10, abs=0.03)


def test_raw_h264_needs_a_frame_rate(tmp_path):
    path = write_video(tmp_path / "a.h264", noise(3))
    with pytest.raises(InputError, match="fps="):
        open_source(path)
    assert times_of(open_source(path, fps=4)) == [0, 0.25, 0.5]


def test_phone_video_is_turned_upright(tmp_path):
    image = np.zeros((48, 64, 3), np.uint8)
    image[:, 48:] = 255  # a quarter turn anticlockwise brings the right side to the top
    (frame,) = open_source(write_video(tmp_path / "a.mp4", [image], rotation_deg=90))
    assert frame.image.shape == (64, 48, 3)
    assert frame.image[:14].min() > 200


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", None)])
def test_truncated_file_yields_what_it_holds_and_says_so(tmp_path, name, options):
    path = write_video(tmp_path / name, noise(60), options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    source = open_source(path)
    assert 15 < len(list(source)) < 45
    assert "cut short" in " ".join(source.problems)


def test_folder_is_read_in_numeric_order_past_junk_and_damage(tmp_path):
    for name, level in [("f10.PNG", 10), ("f1.png", 1), ("f9.bmp", 9)]:
        cv2.imwrite(str(tmp_path / name), np.full((8, 8), level, np.uint8))
    for name in ("Thumbs.db", "._f1.png", "f2.png"):
        (tmp_path / name).write_bytes(b"junk")
    source = open_source(tmp_path, fps=2)
    assert [(f.number, f.time_s, f.image[0, 0, 0]) for f in source] == [(1, 0, 1), (3, 1, 9), (4, 1.5, 10)]
    assert source.problems == ["frame 2 (f2.png) could not be decoded"]


def test_folder_rate_is_asked_for_or_read_from_seqinfo(tmp_path):
    (tmp_path / "img1").mkdir()
    for index, image in enumerate(noise(2)):
        cv2.imwrite(str(tmp_path / f"img1/{index}.jpg"), image)
    with pytest.raises(InputError, match="fps="):
        open_source(tmp_path)
    (tmp_path / "seqinfo.ini").write_text("[Sequence]\nframeRate=7\n")
    assert open_source(tmp_path).fps == open_source(tmp_path / "img1").fps == 7


def test_tags_in_another_encoding_do_not_stop_a_file(tmp_path):
    path = write_video(tmp_path / "a.avi", noise(3))
    assert b"Lavf" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"Lavf", "café".encode("latin-1")))
    assert len(list(open_source(path))) == 3
