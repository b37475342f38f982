"""The peers, in an environment of their own: ultralytics is under the AGPL, and both bring another OpenCV."""

import sys
from importlib.metadata import version
from pathlib import Path

from crowdlab.storage.cache import cache_folder
from speed.timing import STREAM, Timing, timed

_PACKAGES = ("ultralytics==8.4.190", "trackers==2.6.1", "lap", "onnx", f"openvino=={version('openvino')}")
_EXPORT = """
import sys
from ultralytics import YOLO, settings
settings.update(sync=False)
YOLO("yolo26n.yaml").save(sys.argv[1])
YOLO(sys.argv[1]).export(format="openvino", imgsz=(480, 640))
"""


class Peers:
    """YOLO has random weights, so it tracks nobody, which flatters it."""

    def __init__(self) -> None:
        self._folder = cache_folder() / "peers"
        self._python = self._folder / "bin/python"
        self._quiet = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "false", "YOLO_CONFIG_DIR": str(self._folder)}
        self._weights, self._exported = self._folder / "yolo26n.pt", self._folder / "yolo26n_openvino_model"
        if not self._exported.exists():
            print("Installing the peers in", self._folder)
            timed(sys.executable, "-m", "venv", self._folder)
            timed(self._python, "-m", "pip", "install", *_PACKAGES)
            timed(self._python, "-m", "pip", "uninstall", "--yes", "openvino-telemetry")
            timed(self._python, "-c", _EXPORT, self._weights, **self._quiet)

    def yolo(self, video: Path, device: str = "cpu") -> Timing:
        return timed(self._python, STREAM, "yolo", video, self._weights, device, **self._quiet)

    def yolo_on_openvino(self, video: Path) -> Timing:
        return timed(self._python, STREAM, "yolo", video, self._exported, "cpu", **self._quiet)

    def bytetrack(self, rows: Path) -> Timing:
        return timed(self._python, STREAM, "bytetrack", rows)
