"""UCSD's anomaly sets Ped1 and Ped2 (Mahadevan, Li, Bhalodia and Vasconcelos 2010)."""

import re
from pathlib import Path

import numpy as np

from crowdlab.benchmarks.clips import ABNORMAL, NORMAL, ClipSet, LabelledClip
from crowdlab.benchmarks.files import MissingDataError, find
from crowdlab.errors import InputError
from crowdlab.storage.finding import find_all
from crowdlab.video.frame_folder import FrameFolder

_FPS = 10.0
_KNOWN_DAMAGE = {("UCSDped1", "Test017"): (142,)}


def load(folder: Path, part: str) -> ClipSet:
    """`part` is UCSDped1 or UCSDped2. One archive holds both, so each is also sought in the other's folder."""
    pattern, places = f"{part}/Test/{part}.m", (folder, folder.with_name("ped1"), folder.with_name("ped2"))
    script = find(next((place for place in places if find_all(place, pattern)), folder), pattern)
    # The script has a line like `TestVideoFile{end+1}.gt_frame = [5:90, 140:200];` for each test clip.
    ranges = re.findall(r"^[^%\n]*gt_frame\s*=\s*\[(.*?)\]", script.read_text("latin-1"), re.MULTILINE)
    training, test = (sorted(script.parents[1].glob(f"{name}/{name}[0-9][0-9][0-9]")) for name in ("Train", "Test"))
    if not training or len(test) != len(ranges):
        raise MissingDataError(
            folder, f"complete {part} ({len(training)} training clips, {len(test)} of {len(ranges)} test clips)"
        )
    return ClipSet(
        [_clip(part, path, spans) for path, spans in zip(test, ranges, strict=True)],
        normal_clips=[_clip(part, path, "") for path in training],
    )


def _clip(part: str, path: Path, spans: str) -> LabelledClip:
    source = FrameFolder(path, _FPS, by_name=True)
    labels = np.full(source.expected_frames or 0, NORMAL)
    for first, last in re.findall(r"(\d+)\s*:\s*(\d+)", spans):
        if int(last) > len(labels):
            raise InputError(f"{path} ends at frame {len(labels)}, and its labels at {last}; download it again.")
        labels[int(first) - 1 : int(last)] = ABNORMAL
    return LabelledClip(path.name, part, source, labels, _FPS, may_lose=_KNOWN_DAMAGE.get((part, path.name), ()))
