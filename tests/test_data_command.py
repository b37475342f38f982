"""`crowdlab data`, against a server of the test's own on loopback."""

import io
import shutil
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from crowdlab.cli import main


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        server, body = self.server, self.server.body
        resumes = server.takes_ranges and self.headers["Range"] and self.headers["If-Range"] == server.tag
        start = int(self.headers["Range"][6:-1]) if resumes else 0
        server.starts.append(start)
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", server.tag)
        self.send_header("Content-Length", len(body) - start)
        if resumes:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(body[start : server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def archive(mini_root, tmp_path_factory):
    return Path(shutil.make_archive(tmp_path_factory.mktemp("zip") / "CamVid [1]", "zip", mini_root / "camvid"))


@pytest.fixture
def publisher(archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        vars(server).update(body=archive.read_bytes(), tag='"1"', cut_at=None, takes_ranges=True, starts=[])
        server.url = f"http://127.0.0.1:{server.server_port}/camvid.zip?dl=1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def fetch(root, source):
    return main(["data", "fetch", "camvid", f"from={source}", f"data_root={root}"])


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_check_says_what_is_missing_and_where_to_get_it(mini_root, capsys):
    assert main(["data", "check", "MALL", "ped2", f"data_root={mini_root}"]) == 0
    assert main(["data", "check", f"data_root={mini_root}"]) == 1
    out = capsys.readouterr().out
    assert all(
        words in out for words in ("mall: ready", "has no Crowd-Activity-All.avi", "http://mha.cs.umn.edu/Movies")
    )


def test_fetch_takes_the_manifests_files_and_shows_the_terms(publisher, mini_root, tmp_path, capsys):
    words = ["data", "fetch", "camvid", f"sets.camvid.files=['{publisher.url}']", f"data_root={tmp_path}"]
    assert (main(words), main(words), publisher.starts) == (0, 0, [0])
    assert "Terms: Published for research" in capsys.readouterr().out
    assert files_in(tmp_path / "camvid") == files_in(mini_root / "camvid")


@pytest.mark.parametrize(("change", "start"), [({}, 5000), ({"takes_ranges": False}, 0), ({"tag": '"2"'}, 0)])
def test_a_broken_download_goes_on_if_it_can(publisher, mini_root, tmp_path, capsys, change, start):
    publisher.cut_at = 5000
    assert fetch(tmp_path, publisher.url) == 2
    assert "Run this again" in capsys.readouterr().err
    vars(publisher).update(change, cut_at=None, starts=[])
    assert (fetch(tmp_path, publisher.url), publisher.starts) == (0, [start])
    assert files_in(tmp_path / "camvid") == files_in(mini_root / "camvid")


def test_an_error_page_is_not_taken_for_the_data(publisher, tmp_path, capsys):
    body, publisher.body = publisher.body, b"<html>Moved</html>"
    assert fetch(tmp_path, publisher.url) == 2
    assert "error page" in capsys.readouterr().err
    publisher.body = body
    assert fetch(tmp_path, publisher.url) == 0


def test_a_manual_download_is_kept_and_replaces_no_edit(archive, tmp_path, capsys):
    assert (fetch(tmp_path, archive), fetch(tmp_path, archive), archive.exists()) == (0, 0, True)
    (edited := next(tmp_path.rglob("a.png"))).write_bytes(b"mine")
    assert (fetch(tmp_path, archive), edited.read_bytes()) == (2, b"mine")
    assert "differs" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["../../out.txt", "{root}/out.txt", "a\\..\\..\\out.txt"])
@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, capsys, kind, name):
    path, name = tmp_path / f"bad.{kind}", name.format(root=tmp_path)
    with zipfile.ZipFile(path, "w") if kind == "zip" else tarfile.open(path, "w") as bad:
        for member in ("fine.txt", name):
            bad.writestr(member, "") if kind == "zip" else bad.addfile(tarfile.TarInfo(member), io.BytesIO())
    assert fetch(tmp_path / "data", path) == 2
    assert "outside its folder" in capsys.readouterr().err
    assert list(files_in(tmp_path)) == [Path(path.name)]


def test_links_in_an_archive_are_left_out(tmp_path):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar:
        tar.addfile(link)
        tar.addfile(tarfile.TarInfo("link/file"), io.BytesIO())
    assert fetch(tmp_path / "data", tmp_path / "a.tar.gz") == 1
    assert sorted(files_in(tmp_path)) == [Path("a.tar.gz"), Path("data/camvid/link/file")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "check, fetch"),
        ("fetch", "Name what"),
        ("check x", "ucsd, mall"),
        ("fetch mall from=x.zip", "neither a file"),
    ],
)
def test_bad_input(words, cause, capsys, tmp_path):
    assert main(["data", *words.split(), f"data_root={tmp_path}"]) == 2
    assert cause in capsys.readouterr().err
