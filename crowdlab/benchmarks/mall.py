"""The Mall data set (Chen, Loy, Gong and Xiang 2012)."""

from pathlib import Path

from crowdlab.benchmarks.files import MissingDataError, find, read_mat
from crowdlab.benchmarks.points import PointCamera, PointClip, PointSet, from_matlab
from crowdlab.geometry.boxes import HEAD_DROP
from crowdlab.video.frame_folder import FrameFolder

_FRAMES = 2000
_HEIGHT_AT_UNIT_WEIGHT_PX = 155.0
"""The perspective map gives only ratios of area. This scale is the network's, on training frames."""


def load(folder: Path) -> PointSet:
    scene = read_mat(find(folder, "perspective_roi.mat"))
    camera = PointCamera(scene["roi"]["mask"] > 0, _HEIGHT_AT_UNIT_WEIGHT_PX / scene["pMapN"][:, 0] ** 0.5, HEAD_DROP)
    labels = read_mat(find(folder, "mall_gt.mat"))["frame"]
    source = FrameFolder(find(folder, "seq_000001.jpg").parent, fps=2.0)
    if source.expected_frames != _FRAMES:
        raise MissingDataError(folder, f"complete set of frames ({source.expected_frames} of {_FRAMES})")
    clip = PointClip("mall", source, {n: camera.people_at(from_matlab(f["loc"], 2)) for n, f in enumerate(labels, 1)})
    return PointSet(camera, [clip.part(1, 680)], [clip.part(681, 800)], [clip.part(801, 2000)], has_identities=False)
