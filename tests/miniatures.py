"""Small simulated data sets, laid out as the publishers' archives unpack."""

import itertools
from fractions import Fraction

import av
import cv2
import numpy as np
from footage import write_video
from scipy.io import savemat

from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.storage import mot_rows


def placed(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_picture(path, image):
    cv2.imencode(path.suffix, image)[1].tofile(placed(path))


def filmed(frames, fps, seed, panic_s=None):
    scenario = Scenario(
        duration_s=frames / fps, fps=fps, walkers=10, panic_s=panic_s, camera=Camera(256, 192), seed=seed
    )
    return list(SimulatedClip(scenario).with_truth())


def cells(items):
    array = np.empty((1, len(items)), object)
    for index, item in enumerate(items):
        array[0, index] = item
    return array


def med(root):
    """Six videos of every 14th frame. Each has an unlabelled frame, then is neutral, then panics."""
    for number in range(1, 7):
        images = [frame.image for frame, _ in filmed(14, 7, number, panic_s=0.8)]
        write_video(
            placed(root / f"med/videos/{number:03d}.mp4"), images, 2, times_s=[i * 14 * 1001 / 30000 for i in range(14)]
        )
    labels = [np.repeat([0, 5, 1 + number % 2], [14, 98, 84]) for number in range(6)]
    savemat(root / "med/annotation.mat", {"behavelabels": cells(labels)})


def ped(root):
    """Ped2, in Ped1's folder, where their one archive puts it."""
    folder = root / "ped1/UCSD_Anomaly_Dataset.v1p2/UCSDped2"
    for seed, name in enumerate(("Train001", "Train002", "Train003", "Test001", "Test002")):
        for frame, _ in filmed(20, 10, seed, panic_s=0.6 if "Test" in name else None):
            write_picture(folder / name[:-3] / name / f"{frame.number:03d}.tif", frame.image[..., 1])
    write_picture(folder / "Test/Test001_gt/001.bmp", np.zeros((4, 4), np.uint8))
    (folder / "Test/Test001/._001.tif").write_bytes(b"\0\5\26\7")
    lines = [
        "TestVideoFile = {};",
        "TestVideoFile{end+1}.gt_frame = [11:20];",
        "TestVideoFile{end+1}.gt_frame = [11:14, 16:20];",
    ]
    (folder / "Test/UCSDped2.m").write_bytes("\r\n".join(lines).encode())


def mot(root):
    folder, rows = root / "mot/MOT15/train/Mini", ""
    for frame, truth in filmed(20, 10, 0):
        write_picture(folder / f"img1/{frame.number:06d}.jpg", frame.image)
        rows += mot_rows.format_rows(frame.number, truth.people[truth.visible_share > 0.3])
    for name in ("gt/gt.txt", "det/det.txt"):
        placed(folder / name).write_text(rows)
    (folder / "seqinfo.ini").write_text("[Sequence]\nframeRate=10\nseqLength=20\n")


def camvid(root):
    for split, (frame, truth) in zip(("train", "val", "test"), filmed(3, 1, 0), strict=True):
        labels = np.where(truth.id_map > 0, 9, 3).astype(np.uint8)
        labels[:10] = 11
        write_picture(root / f"camvid/SegNet-Tutorial/CamVid/{split}/a.png", frame.image)
        write_picture(root / f"camvid/SegNet-Tutorial/CamVid/{split}annot/a.png", labels)


def mall(root):
    """Blank frames. The training ones have one head, and the test ones three, of which one is outside the region."""
    folder = root / "mall/mall_dataset"
    for number in range(1, 2001):
        write_picture(folder / f"frames/seq_{number:06d}.jpg", np.zeros((48, 64), np.uint8))
    heads = [
        {"loc": np.array([[10.0, 10], [40, 20], [60, 5]])[: 1 if number <= 800 else 3]} for number in range(1, 2001)
    ]
    savemat(folder / "mall_gt.mat", {"frame": cells(heads)})
    region = (np.arange(64) < 50) * np.ones((48, 1), np.uint8)
    savemat(folder / "perspective_roi.mat", {"roi": {"mask": region}, "pMapN": np.full((48, 64), 60.0)})


def ucsd(root):
    """The `video/vidf` and `gt/vidf` release, with `frame` under `fgt`. Clip n has one person, at x = n + 1."""
    labels = placed(root / "ucsd/gt/vidf/vidf1_33_dmap3.mat").parent
    savemat(labels / "vidf1_33_dmap3.mat", {"dmap": {"pmapy": np.ones((16, 16))}})
    savemat(labels / "vidf1_33_roi_mainwalkway.mat", {"roi": {"mask": np.ones((16, 16), np.uint8)}})
    for clip, number in itertools.product(range(11), range(1, 201)):
        write_picture(root / f"ucsd/video/vidf/vidf1_33_{clip:03d}.y/f{number:03d}.png", np.zeros((16, 16), np.uint8))
    for clip in range(10):
        frames = cells([{"id": [[7]], "loc": [[clip + 1.0, 8, 1]]}] * 200)
        savemat(labels / f"vidf1_33_{clip:03d}_frame_full.mat", {"fgt": {"frame": frames}})


def umn(root, frames=7739):
    """One AVI, without loss, whose frames spell their own index in their first pixel."""
    with av.open(str(placed(root / "umn/Crowd-Activity-All.avi")), "w") as container:
        stream = container.add_stream("ffv1", Fraction(30))
        stream.codec_context.width, stream.codec_context.height, stream.codec_context.pix_fmt = 16, 16, "bgr0"
        for index in range(frames):
            image = np.full((16, 16, 3), (*divmod(index, 256), 0), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        container.mux(stream.encode())
