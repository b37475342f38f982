"""What users get: the wheel, and the lessons."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_wheel_holds_every_module_config_and_model(tmp_path):
    wanted = [*ROOT.glob("crowdlab/**/*.*"), *ROOT.glob("configs/**/*.*")]
    wanted = {path.relative_to(ROOT).as_posix() for path in wanted if path.suffix != ".pyc"}
    for name in [*wanted, "pyproject.toml", "README.md", "LICENSE"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    assert {name.replace("configs/", "crowdlab/configs/") for name in wanted} <= set(zipfile.ZipFile(wheel).namelist())


def test_quick_start_notebook_runs(capsys):
    cells = json.loads((ROOT / "notebooks/quick_start.ipynb").read_text())["cells"]
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), {})
    assert "Alarm at 5." in capsys.readouterr().out
