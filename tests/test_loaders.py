import csv
import shutil

import cv2
import miniatures
import numpy as np
import pytest
from footage import write_video
from scipy.io import loadmat, savemat

from crowdlab import InputError
from crowdlab.benchmarks import mall, med, ped, ucsd, umn


def test_umn_is_cut_from_its_single_file(tmp_path):
    miniatures.umn(tmp_path)
    clips = umn.load(tmp_path / "umn").clips
    for clip, first, last in ((clips[1], 625, 1452), (clips[10], 6931, 7738)):
        frames = list(clip.frames())
        assert [frame.image[0, 0, :2] @ np.array([256, 1]) for frame in frames] == list(range(first, last + 1))
        assert (frames[0].number, frames[0].time_s, len(clip.labels)) == (1, 0, len(frames))


def test_umn_labels_are_the_published_ones(real_root, shared_data):
    with (shared_data / "umn/abnormal_ranges.csv").open() as file:
        rows = list(csv.DictReader(file))
    sets = {name: umn.load(real_root / "umn", name) for name in {row["variant"] for row in rows}}
    assert len(sets) == 4
    for row in rows:
        abnormal = np.flatnonzero(sets[row["variant"]].clips[int(row["clip"]) - 1].labels)
        assert abnormal.tolist() == list(range(int(row["local_start"]), int(row["local_end"]) + 1))


def test_umn_caption_is_blanked(real_root):
    clip = umn.load(real_root / "umn").clips[0]
    frame = next(frame for frame in clip.frames() if frame.number == 560)
    red = [
        ((f.image[..., 2].astype(int) - f.image[..., 1])[:32, :176] > 80).sum()
        for f in (frame, clip.scene.blank(frame))
    ]
    assert red[0] > 300
    assert red[1] == 0


def test_med_as_released_gives_the_frames_of_a_sampled_copy(real_root, tmp_path):
    shutil.copytree(real_root / "med/Motion_Emotion_Dataset", tmp_path / "med")
    shutil.copy(real_root / "med/as_released/013.mp4", tmp_path / "med")
    released, sampled = (med.load(root / "med").clips[12] for root in (tmp_path, real_root))
    for ours, theirs in zip(released.frames(), sampled.frames(), strict=True):
        assert released.numbers_at(ours.time_s) == sampled.numbers_at(theirs.time_s) == 14 * theirs.number - 13
        assert cv2.absdiff(ours.image, theirs.image).mean() < 5


def test_med_is_sampled_by_time_and_loses_its_letterbox(tmp_path):
    image = np.zeros((480, 854, 3), np.uint8)
    image[59:422] = 200
    write_video(miniatures.placed(tmp_path / "001.mp4"), [image] * 30, 30, times_s=[i / 29.97 for i in range(30)])
    shutil.copy(tmp_path / "001.mp4", tmp_path / "002.mp4")
    savemat(
        tmp_path / "annotation.mat", {"behavelabels": miniatures.cells([np.repeat([0, 5, 3], [14, 14, 4]), np.ones(9)])}
    )
    clip = med.load(tmp_path, "five").clips[0]
    frames = list(clip.frames())
    assert clip.labels_at(np.array([frame.time_s for frame in frames])).tolist() == [-1, 0, 3]
    assert (frames[0].image.shape, frames[0].image.min() > 180) == ((236, 554, 3), True)


def test_ped_reads_ranges_from_its_script(mini_root):
    data = ped.load(mini_root / "ped2", "UCSDped2")
    assert [clip.name for clip in data.normal_clips + data.clips] == [
        "Train001",
        "Train002",
        "Train003",
        "Test001",
        "Test002",
    ]
    assert (np.flatnonzero(data.clips[1].labels) + 1).tolist() == [11, 12, 13, 14, 16, 17, 18, 19, 20]


def test_ucsd_reads_the_other_release(tmp_path):
    miniatures.ucsd(tmp_path)
    data = ucsd.load(tmp_path / "ucsd")
    assert [data.camera.points_of(clip.truth[1])[0, 0] for clip in data.test] == pytest.approx(
        [0.5, 1.5, 2.5, 7.5, 8.5, 9.5]
    )
    fit, val = ({(clip.name, n) for clip in part for n in clip.truth} for part in (data.fit, data.val))
    assert not fit & val
    assert sorted(fit | val) == [(f"vidf1_33_{clip:03d}", n) for clip in (3, 4, 5, 6) for n in range(1, 201)]


def test_ucsd_counts_are_the_official_ones(real_root):
    data = ucsd.load(real_root / "ucsd")
    official = loadmat(real_root / "ucsd/vidf-cvpr/vidf1_33_000_count_roi_mainwalkway.mat", simplify_cells=True)
    assert [len(data.camera.in_region(people)) for people in data.test[0].truth.values()] == list(
        official["count"].sum()
    )


def test_a_missing_frame_is_refused_rather_than_shifting_the_labels(mini_root, tmp_path):
    shutil.copytree(mini_root / "mall", tmp_path / "mall")
    (tmp_path / "mall/mall_dataset/frames/seq_000900.jpg").unlink()
    with pytest.raises(InputError, match="1999 of 2000"):
        mall.load(tmp_path / "mall")
