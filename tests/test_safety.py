"""Limits, names, and what a run may touch."""

import os
import socket
import struct
import zlib

import numpy as np
import pytest
import torch
from footage import drifting, read_csv, started, write_video
from hypothesis import given
from hypothesis import strategies as st
from servers import HttpCamera

from crowdlab import Frame, analyze
from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.cli import main
from crowdlab.commands import run
from crowdlab.outputs.folders import folder_name
from crowdlab.segmentation import channels
from crowdlab.segmentation.decoding import decode
from crowdlab.segmentation.peaks import Peaks
from crowdlab.storage.delimited import as_text

CAPPED = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))"


def png_that_claims(side_px):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side_px, side_px, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b""), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX limits")
@pytest.mark.parametrize("words", ["big.png", "big.y4m", "scene=big.txt", "detections=big.txt fps=1"])
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, words):
    (tmp_path / "big.png").write_bytes(png_that_claims(30_000))
    (tmp_path / "big.y4m").write_bytes(b"YUV4MPEG2 W20000 H9000 F25:1 C420\nFRAME\n" + bytes(1000))
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(3 * 10**9)  # sparse
    process = started(*words.split(), preamble=CAPPED, cwd=tmp_path)
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2
    assert "big." in line
    assert "limit" in line


def test_8k_works():
    assert next(pipeline_from(settings_from()).run([Frame(1, 0, np.zeros((4320, 7680, 3), np.uint8))])).count == 0


def test_the_number_of_people_has_no_cap():
    maps = np.zeros((channels.BOX.stop, 400, 400), np.float32)
    maps[channels.HEAT], maps[channels.BOX] = -9, -1
    maps[channels.HEAT, ::8, ::8] = 3
    assert len(decode(Peaks.of(maps, 0.1), (1600, 1600)).people) == 2500


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{}a.ts\n#EXT-X-ENDLIST\n"),
        ("a.mp4", "ffconcat version 1.0\nfile {}a.ts\n"),
    ],
)
def test_a_local_playlist_opens_no_address(tmp_path, name, text):
    with HttpCamera(files={"/a.ts": write_video(tmp_path / "b.ts", drifting(3)).read_bytes()}) as server:
        (tmp_path / name).write_text(text.format(server.url))
        assert main(["run", str(tmp_path / name), f"out={tmp_path / 'o'}"]) == 2
    assert server.requests == []


def test_a_first_run_on_a_file_connects_to_nothing_and_names_every_encoding(tmp_path):
    """Also on a console without these letters, as on Windows."""
    hook = (
        "import os, sys, warnings; warnings.filterwarnings('error', category=EncodingWarning, module='crowdlab')\n"
        "outward = 'socket.connect', 'socket.sendto', 'socket.getaddrinfo', 'socket.gethostbyname'\n"
        "sys.addaudithook(lambda event, _: event in outward and os._exit(9))"
    )
    video = write_video(tmp_path / "门 a\\b [1],x=y.mp4".replace("\\", "_" if os.name == "nt" else "\\"), drifting(3))
    names = {"CROWDLAB_CACHE": str(tmp_path), "PYTHONIOENCODING": "ascii", "PYTHONWARNDEFAULTENCODING": "1"}
    process = started(video, preamble=hook, cwd=tmp_path, env=os.environ | names)
    assert ("Traceback" in process.communicate()[1], process.returncode) == (False, 0)
    assert (
        started(preamble=hook + f"\nimport socket; socket.socket({socket.AF_INET:d}).connect(('127.0.0.1', 1))").wait()
        == 9
    )


def test_a_pickle_is_refused_unread(tmp_path, capsys):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save(Trap(), tmp_path / "network.pt")
    assert main(["run", f"weights={tmp_path / 'network.pt'}"]) == 2
    assert not (tmp_path / "sprung").exists()


@given(st.text('a=+-@; \t"\n'))
def test_no_cell_begins_a_formula_whatever_the_separator(name):
    cells = as_text(name).replace("\t", ";").replace("\n", ";").split(";")
    assert not any(cell.lstrip(' "').startswith(tuple("=+-@")) for cell in cells)
    assert as_text(name).replace("'", "") == name


def test_names_stay_text_in_the_tables_and_the_report(tmp_path):
    (tmp_path / "d.txt").write_text("".join(f"{n},-1,{5 * n},20,40,100,0.9\n" for n in range(1, 31)))
    (tmp_path / "s.yaml").write_text("zones: {'=1;=2<img src=x>': [[0, 0], [300, 0], [300, 300], [0, 300]]}")
    assert (
        main(["run", f"detections={tmp_path / 'd.txt'}", f"scene={tmp_path / 's.yaml'}", "fps=10", f"out={tmp_path}"])
        == 0
    )
    assert "zone_=1;'=2<img src=x>" in read_csv(tmp_path / "frames.csv")[0]
    assert read_csv(tmp_path / "events.csv")[0]["reason"].startswith("in zone =1;'=2")
    assert "<img src=x>" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_folder_names_suit_windows():
    assert [folder_name(stem) for stem in ("12:30 a?", "NUL", "con.1", "..", "é" * 300)] == [
        *("12_30_a", "NUL_", "con_.1", "run", "é" * 80)
    ]


def test_a_crash_on_one_source_stops_no_other(tmp_path, monkeypatch, capsys):
    real = run.source_from
    monkeypatch.setattr(run, "source_from", lambda settings, at: real(settings, at) if "good" in at else 1 / 0)
    good = write_video(tmp_path / "good.mp4", drifting(2))
    assert main(["run", "bad.mp4", str(good), f"out={tmp_path}", "workers=1", "method=trajectory"]) == 1
    assert "bad.mp4 failed" in capsys.readouterr().err
    assert (tmp_path / "good/report.html").exists()


def test_one_frame_is_a_clip(tmp_path):
    assert [(r.count, r.alarm) for r in analyze(write_video(tmp_path / "a.mp4", drifting(1)))] == [(0, False)]
