"""What users get: the package, installed in either way and run far from this folder, and its help."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import own_data
import pytest
import yaml
from footage import SMALL, read_csv

import crowdlab
from crowdlab.cli import main
from crowdlab.commands.manual import PAGES

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
SHIPPED = {
    path.relative_to(ROOT).as_posix()
    for folder in ("crowdlab", "configs")
    for path in ROOT.glob(f"{folder}/**/*.*")
    if path.suffix != ".pyc"
}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """With the working files committed, but for those that git is told to ignore."""
    folder = tmp_path_factory.mktemp("repository")
    for name in [*SHIPPED, "pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.compression=0"]
    for words in ["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--no-gpg-sign", "--message=all"]:
        subprocess.run([*git, *words], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_runs_outside_the_checkout(repository, tmp_path, way):
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, f"--wheel-dir={tmp_path}", repository], check=True)
        (source,) = tmp_path.glob("*.whl")
        assert {name.replace("configs/", "crowdlab/configs/") for name in SHIPPED} <= set(
            zipfile.ZipFile(source).namelist()
        )
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", f"--target={tmp_path / 'site'}", source], check=True)
    (script,) = (tmp_path / "site").glob("[bS]*/crowdlab*")
    words = [script, "run", own_data.video(tmp_path / "gate.mp4"), "out=out", SMALL]
    variables = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONVERBOSE": "1"}
    imports = subprocess.run(words, cwd=tmp_path, env=variables, check=True, capture_output=True, text=True).stderr
    assert (str(tmp_path / "site/crowdlab/configs") in imports, str(ROOT / "crowdlab") + os.sep in imports) == (
        True,
        False,
    )
    assert 4 < float(read_csv(tmp_path / "out/frames.csv")[-1]["count"]) < 10
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.parametrize("command", ["", *PAGES])
def test_help_fits_a_screen_and_shows_an_example(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit):
        main([*command.split(), "--help"])
    lines = (text := capsys.readouterr().out).splitlines()
    assert (len(lines) <= 24, max(map(len, lines)) <= 80) == (True, True)
    assert re.search(rf"examples?:\n  crowdlab {command}", text)


def test_the_citation_is_of_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == crowdlab.__version__


def test_links_in_the_docs_lead_to_files_and_headings():
    def headings(path):
        titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
        return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

    for page in [*ROOT.glob("*.md"), *ROOT.glob("[a-z]*/*.md")]:
        for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            assert (target := page.parent / name if name else page).exists(), (page, name)
            assert not heading or heading in headings(target), (page, name, heading)
