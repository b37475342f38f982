"""Whole runs on the benchmark data. Figures here are floors; docs/results.md has the measured ones."""

import itertools
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from footage import alarms_in, read_csv

from crowdlab.assembly import pipeline_from, settings_from
from crowdlab.cli import main
from crowdlab.metrics.tracking import identity_scores
from crowdlab.storage import mot_rows
from crowdlab.video.video_file import VideoFile


def test_umn_lawn_alarms_within_a_second_of_the_escape(shared_data, tmp_path):
    (tmp_path / "scene.yaml").write_text("ignore: [[[0, 0], [175, 0], [175, 31], [0, 31]]]")
    assert main(["run", str(shared_data / "umn/01.mp4"), f"scene={tmp_path}/scene.yaml", f"out={tmp_path}"]) == 0
    (event,) = alarms_in(tmp_path)
    assert 0 <= float(event["start_s"]) - 484 / 30 <= 1
    counts = [float(row["count"]) for row in read_csv(tmp_path / "frames.csv")]
    assert len(counts) == 625
    assert 12 < np.mean(counts[:480]) < 19


@pytest.mark.parametrize(("name", "floor"), [("PETS09-S2L1", 0.52), ("TUD-Stadtmitte", 0.54)])
def test_street_is_tracked_and_counted_without_an_alarm(shared_data, tmp_path, name, floor):
    is_short = "TUD" in name
    assert main(["run", str(shared_data / f"mot/{name}.mp4"), f"out={tmp_path}", f"render={is_short}"]) == 0
    with tarfile.open(shared_data / "mot/labels.tar.xz") as archive:
        (tmp_path / "gt").mkdir()
        (tmp_path / "gt/gt.txt").write_bytes(archive.extractfile(f"MOT15/train/{name}/gt/gt.txt").read())
    truth = mot_rows.by_frame((table := mot_rows.read_table(tmp_path / "gt/gt.txt"))[table[:, 6] != 0])
    tracks = mot_rows.by_frame(mot_rows.read_table(tmp_path / "tracks.txt"))
    assert identity_scores([(truth, tracks)])["hota"] > floor
    errors = [float(row["count"]) - len(truth[int(row["frame"])]) for row in read_csv(tmp_path / "frames.csv")]
    assert np.abs(errors).mean() < 1.2
    assert {row["kind"] for row in read_csv(tmp_path / "events.csv")} <= {"loitering"}
    assert not is_short or (tmp_path / "annotated.mp4").stat().st_size > 100_000


def test_a_gap_in_calm_footage_startles_nobody(shared_data):
    frames = itertools.islice(VideoFile(shared_data / "umn/09.mp4"), 270, 390, 3)
    gapped = (replace(frame, time_s=frame.time_s + 5 * (frame.number > 330)) for frame in frames)
    assert max(result.anomaly_score for result in pipeline_from(settings_from()).run(gapped)) < 0.2
