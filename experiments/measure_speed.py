"""Times crowdlab beside its peers, and rewrites the tables of docs/performance.md. Use an idle machine."""

import argparse
import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import torch
from recording import DATA_ROOT, record
from speed import clips, gpu, shortcuts
from speed.peers import Peers
from speed.timing import STREAM, command, decoding, in_turns, median_of, python, timed
from threadpoolctl import threadpool_limits

from crowdlab.assembly import learner_from, settings_from
from crowdlab.evaluation.frame_table import FrameTable
from crowdlab.evaluation.running import load_data
from crowdlab.video.video_file import VideoFile

SIZES_PX = ((238, 158), (640, 480), (1920, 1080), (3840, 2160))
CROWDS = (5, 50, 500)
STAGES = ("reading", "detection", "verification", "tracking", "counting", "descriptors", "anomaly", "events", "outputs")
REPEATS = 3
LEAN = ("render=false", "device=cpu")

write = partial(record, page="performance.md")


def footage(videos: list[Path], peers: Peers) -> None:
    rows = []
    for video in videos:
        jobs = {
            "lean": partial(command, video, *LEAN),
            "whole": partial(command, video, "device=cpu"),
            "python": partial(python, video),
            "openvino": partial(peers.yolo_on_openvino, video),
            "decoding": partial(decoding, video),
        }
        timings = in_turns(jobs, REPEATS) | {"pytorch": [peers.yolo(video)]}
        height, width = next(iter(source := VideoFile(video))).image.shape[:2]
        name = f"{video.name}, {width}x{height}, {source.expected_frames} frames at {source.fps:.0f} fps"
        for label, measure in (name, "fps"), ("the same, from the first result on", "steady_fps"):
            fps = {
                job: median_of(found, measure) for job, found in timings.items() if measure in ("fps", *found[0].facts)
            }
            cells = (
                f"{fps[job]:.0f}" if job in fps else ""
                for job in ("lean", "whole", "python", "openvino", "pytorch", "decoding")
            )
            rows.append([label, *cells, f"{fps.get('lean', fps['python']) / fps['openvino']:.1f}x"])
    ours, theirs = ["`run render=false`", "`run`", "`analyze()`"], ["YOLO on OpenVINO", "YOLO as installed"]
    write("footage", ["Frames per second", *ours, *theirs, "Baseline: decoding alone", "Against OpenVINO"], rows)


def sizes(videos: list[Path], peers: Peers) -> None:
    rows, stage_rows = [], []
    for size_px, people in ((size_px, people) for size_px in SIZES_PX for people in CROWDS):
        video, case = clips.simulated(size_px, people), ["{}x{}".format(*size_px), people]
        lean, others = (
            command(video, *LEAN),
            (command(video, "device=cpu"), python(video), peers.yolo_on_openvino(video)),
        )
        rates = (f"{timing.fps:.0f}" for timing in (lean, *others))
        rows.append([*case, f"{lean.facts['people']:.0f}", *rates])
        stage_rows.append(
            [*case, *(f"{1000 * lean.facts['stage_seconds'][s] / lean.facts['frames']:.1f}" for s in STAGES)]
        )
    header = ["Size", "People", "Counted", "`run render=false`", "`run`", "`analyze()`", "YOLO on OpenVINO"]
    write("sizes", header, rows)
    write("stages", ["Size", "People", *STAGES], stage_rows)


def memory(videos: list[Path], peers: Peers) -> None:
    def peaks(video: Path) -> list[str]:
        return [f"{command(video, *words).peak_mb:.0f} MB" for words in (LEAN, ["device=cpu"])]

    rows = [[f"{people} people", *peaks(clips.simulated(SIZES_PX[2], people))] for people in CROWDS]
    write("peak_memory", ["Peak memory at 1080p; the target is 1 GB", "`run render=false`", "`run`"], rows)


def trackers(videos: list[Path], peers: Peers) -> None:
    rows = []
    inputs = {"MOT17-04": clips.mot17_detections()} | {f"{n} people": clips.crowd_detections(n) for n in CROWDS}
    for name, path in inputs.items():
        jobs = {
            "ours": partial(timed, sys.executable, STREAM, "our_tracker", path),
            "peer": partial(peers.bytetrack, path),
        }
        ours, peer = (median_of(timings, "steady_fps") for timings in in_turns(jobs, REPEATS).values())
        rows.append([name, f"{ours:.0f}", f"{peer:.0f}", f"{ours / peer:.1f}x"])
    write("trackers", ["Frames per second", "crowdlab", "ByteTrack in `trackers`", "Ratio"], rows)


def limits(videos: list[Path], peers: Peers) -> None:
    def seconds(*scene: object) -> float:
        return command(clips.simulated(*scene), *LEAN).seconds

    umn = load_data(settings := settings_from(["benchmark=umn", f"data_root={DATA_ROOT}"], "eval"))
    paper = command(umn.clips[0].source.path, "method=paper", *LEAN)
    help_s = median(timed(sys.executable, "-m", "crowdlab", "--help").seconds for _ in range(REPEATS))
    first_s = median(python(videos[0]).facts["first_s"] for _ in range(REPEATS))
    usual_s = seconds((640, 480), 50)
    rows = [
        ["`method=paper render=false` on UMN's first clip", "30 fps", f"{paper.fps:.0f} fps"],
        ["Genetic selection and classifier, one UMN fold, one core", "2 s", f"{_fold_s(umn, settings):.1f} s"],
        ["`crowdlab --help`", "0.5 s", f"{help_s:.2f} s"],
        [f"From starting Python to the first result of {videos[0].name}", "3 s", f"{first_s:.1f} s"],
        ["Time for ten times the frames: 10 s to 100 s", "12x", f"{seconds((640, 480), 50, 100) / usual_s:.1f}x"],
        ["Time for ten times the pixels: 640x480 to 2024x1518", "12x", f"{seconds((2024, 1518), 50) / usual_s:.1f}x"],
        [
            "Time for ten times the people: 50 to 500 at 1080p",
            "12x",
            f"{seconds(SIZES_PX[2], 500) / seconds(SIZES_PX[2], 50):.1f}x",
        ],
    ]
    write("limits", ["", "Target", "Measured"], rows)


def _fold_s(umn, settings: dict) -> float:
    table = FrameTable.of(umn.clips, umn.classes, settings)
    learner, train = learner_from(settings, table.columns), table.clip_index > 0
    with threadpool_limits(1):
        start_s = perf_counter()
        learner.fit(table.values[train], table.labels[train], table.clip_index[train])
    return perf_counter() - start_s


def accuracy(videos: list[Path], peers: Peers) -> None:
    write("accuracy", shortcuts.HEADER, shortcuts.rows())


def cuda(videos: list[Path], peers: Peers) -> None:
    if torch.cuda.is_available():
        write("cuda", [*gpu.HEADER[:-1], torch.cuda.get_device_name()], gpu.rows(peers))
    else:
        print("There is no CUDA device, so its speed is not measured.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (footage, sizes, memory, trackers, limits, accuracy, cuda)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="*", type=Path, help="real footage (default: a simulated clip)")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    given, installed = arguments.videos or [clips.simulated((640, 480), 5)], Peers()
    command(clips.simulated(SIZES_PX[0], 5), *LEAN)  # a first run exports the network, as YOLO's was beforehand
    for part in arguments.only:
        parts[part](given, installed)
