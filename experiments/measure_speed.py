"""Frames per second through the command and through Python: `measure_speed.py VIDEO ...`. Use an idle machine."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from recording import record

from crowdlab.video.video_file import VideoFile

PYTHON = "import sys, crowdlab\nfor _ in crowdlab.analyze(sys.argv[1], method=sys.argv[2]): pass"
DECODING = "import sys, av\nfor frame in av.open(sys.argv[1]).decode(video=0): frame.to_ndarray(format='bgr24')"


def measure(video: Path, method: str) -> list[object]:
    """Whole processes are timed, start-up included."""
    source = VideoFile(video)
    height, width = next(iter(source)).image.shape[:2]
    rates = []
    with tempfile.TemporaryDirectory() as out:
        command = ["-m", "crowdlab", "run", video, f"method={method}", f"out={out}", "overwrite=true"]
        for arguments in ([*command, "render=false"], command, ["-c", PYTHON, video, method], ["-c", DECODING, video]):
            start_s = perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
            rates.append(f"{source.expected_frames / (perf_counter() - start_s):.0f}")
    return [f"{video.name}, {width}x{height}, {source.expected_frames} frames", method, *rates]


if __name__ == "__main__":
    header = ["fps", "Method", "`run render=false`", "`run`", "`analyze()`", "Baseline: decoding alone"]
    record("speed", header, [measure(Path(v), method) for v in sys.argv[1:] for method in ("default", "paper")])
