"""The UCSD pedestrian counting set (Chan, Liang and Vasconcelos 2008)."""

from pathlib import Path

import numpy as np

from crowdlab.benchmarks.files import MissingDataError, find, read_mat
from crowdlab.benchmarks.points import PointCamera, PointClip, PointSet, from_matlab
from crowdlab.geometry.boxes import BODY_DROP
from crowdlab.video.frame_folder import FrameFolder

_CLIP_FRAMES = 200
_HEIGHT_AT_UNIT_WEIGHT_PX = 31.0
"""The perspective map gives only ratios of height. This scale is the network's, on training frames."""


def load(folder: Path) -> PointSet:
    """Frames 601-1400, which are clips 3 to 6, are the training split."""
    region = read_mat(find(folder, "vidf1_33_roi_mainwalkway.mat"))["roi"]["mask"] > 0
    weights = read_mat(find(folder, "vidf1_33_dmap3.mat"))["dmap"]["pmapy"][:, 0]
    camera = PointCamera(region, _HEIGHT_AT_UNIT_WEIGHT_PX / weights, BODY_DROP)
    clips = [_clip(folder, f"vidf1_33_{number:03d}", camera) for number in range(10)]
    fit, val = [clips[3].part(141, _CLIP_FRAMES), *clips[4:7]], [clips[3].part(1, 140)]
    return PointSet(camera, fit, val, clips[:3] + clips[7:], has_identities=True)


def _clip(folder: Path, name: str, camera: PointCamera) -> PointClip:
    source = FrameFolder(find(folder, f"{name}.y"), fps=10.0)
    if source.expected_frames != _CLIP_FRAMES:
        raise MissingDataError(folder, f"complete {name}.y ({source.expected_frames} of {_CLIP_FRAMES} frames)")
    labels = read_mat(find(folder, f"{name}_frame_full.mat"))
    frames = labels.get("fgt", labels)["frame"]
    truth = {n: camera.people_at(from_matlab(f["loc"], 3), np.ravel(f["id"])) for n, f in enumerate(frames, 1)}
    return PointClip(name, source, truth)
