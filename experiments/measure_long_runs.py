"""Peak memory against the length of a run, and the report of a day. Rewrites two tables of docs/performance.md."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import av
from playwright.sync_api import sync_playwright
from recording import chosen, record
from speed import clips
from speed.timing import command, timed

LENGTHS = (10_000, 100_000)
DAY_S, DAY_FPS = 86_400, 2


def repeated(video: Path, frames: int, path: Path) -> Path:
    """Its packets over and over, so there is a cut at each repeat."""
    with av.open(video) as source, av.open(path, "w") as copy:
        stream, origin = copy.add_stream_from_template(original := source.streams.video[0]), 0
        for _ in range(round(frames / original.frames)):
            source.seek(0)
            for packet in (packet for packet in source.demux() if packet.size):
                packet.pts, packet.dts, packet.stream = packet.pts + origin, packet.dts + origin, stream
                copy.mux(packet)
            origin += original.duration
    return path


def passers_by(frames: int, fps: float, people: int, path: Path) -> tuple[str, ...]:
    """Each takes 12 s to cross 720 px, in a lane of their own."""
    with path.open("w", encoding="utf-8") as file:
        for number in range(1, frames + 1):
            lefts_px = ((60 * number / fps + 137 * lane) % 720 for lane in range(people))
            file.writelines(f"{number},-1,{x:.1f},{110 * lane},40,100,0.9\n" for lane, x in enumerate(lefts_px))
    (scene := path.with_suffix(".yaml")).write_text(
        "zones: {hall: {polygon: [[300, 0], [500, 0], [500, 9000], [300, 9000]], restricted: true}}\n"
        "lines: {door: [[400, 0], [400, 9000]]}",
        encoding="utf-8",
    )
    return f"detections={path}", f"scene={scene}", f"fps={fps}"


def opening_s(report: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start_s = perf_counter()
        page.goto(report.as_uri())
        page.screenshot()
        return perf_counter() - start_s


def memory(folder: Path) -> None:
    command(clip := clips.simulated((238, 158), 5))  # a first run exports the network
    cases = {
        "238x158 video of 5 people, with all outputs": lambda n: [repeated(clip, n, folder / "a.mp4")],
        "Detections of 10 people, with a zone and a line": lambda n: passers_by(n, 30, 10, folder / "d.txt"),
    }
    rows = [[case, *(f"{command(*words(n)).peak_mb:.0f} MB" for n in LENGTHS)] for case, words in cases.items()]
    record("memory", ["Peak memory of `run`", *(f"{n:,} frames" for n in LENGTHS)], rows, page="performance.md")


def day(folder: Path) -> None:
    words = passers_by(DAY_S * DAY_FPS, DAY_FPS, 1, folder / "d.txt")
    timed(sys.executable, "-m", "crowdlab", "run", *words, f"out={folder / 'day'}")
    events, report = len((folder / "day/events.csv").read_bytes().splitlines()) - 1, folder / "day/report.html"
    row = [f"24 hours of detections at {DAY_FPS} fps", events, f"{report.stat().st_size / 1e6:.1f} MB"]
    header = ["Run", "Events", "`report.html`", "Opens in Chromium in"]
    record("day", header, [[*row, f"{opening_s(report):.1f} s"]], page="performance.md")


if __name__ == "__main__":
    for measure in chosen([memory, day], sys.argv[1:]):
        with TemporaryDirectory() as scratch:
            measure(Path(scratch))
