"""The companion presets: `measure_companions.py [tracking] [chlac] [selection] [mfpm] [escape] [speed]`."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import cv2
import numpy as np
from recording import DATA_ROOT, chosen, evaluated, exact_settings, loaded, percents, record

import crowdlab
from crowdlab.assembly import pipeline_from
from crowdlab.benchmarks.ped_vehicles import EXAMPLES
from crowdlab.benchmarks.simulated import random_scenario
from crowdlab.evaluation.workers import in_parallel
from crowdlab.outputs.video_writer import VideoWriter
from crowdlab.video.frame_folder import FrameFolder

LOCATORS = ("default", "escape")
ONE_WAY_ORIGINS = ((-2.5, 0.5), (3.5, 0.5), (0.5, -0.6))
"""As fractions of the floor: far to the left, to the right, and behind the back wall."""


def table(name: str, title: str, columns: dict[str, str], runs: dict[str, list[str]]) -> None:
    """A row for each run, and for the first one's baselines."""
    evaluations = {label: evaluated(*words) for label, words in runs.items()}
    scores = {label: evaluation.scores for label, evaluation in evaluations.items()}
    scores |= {f"baseline: {n}": s for n, s in next(iter(evaluations.values())).baselines.items() if "," not in n}
    record(name, [title, *columns.values()], [[label, *percents(row, *columns)] for label, row in scores.items()])


def tracking() -> None:
    words = ["benchmark=mot", "sequences=PETS09-S2L1", "method=trajectory"]
    table("trajectory", "PETS09-S2L1", {"hota": "HOTA", "idf1": "IDF1", "mota": "MOTA"}, {"trajectory": words})


def chlac() -> None:
    plain = ["classifier.action_floor=0", "classifier.normal_floor=0"]
    adjacent = ["descriptors.members.chlac.spacing_px=1", "observer.interval_s=0.03"]
    variants = {
        "chlac": [],
        "no mirror images": ["mirror=false"],
        "no whitening": plain,
        "no whitening, adjacent pixels and frames": plain + adjacent,
    }
    columns = {"accuracy": "Accuracy", "sequences_found": "Sequences found", "false_sequences_found": "False sequences"}
    table(
        "weizmann", "Weizmann, %", columns, {name: ["benchmark=weizmann", *words] for name, words in variants.items()}
    )
    variants = {"chlac": [], "no fading": ["anomaly.fading_s=0"], "no whitening": plain}
    runs = {name: ["benchmark=umn", "method=chlac", *words] for name, words in variants.items()}
    runs["`method=escape`, thresholds chosen on UMN"] = ["benchmark=umn", "method=escape"]
    table(
        "one_class",
        "UMN, %",
        {"auc": "AUC", "balanced_accuracy": "Balanced accuracy", "episodes_detected": "Escapes alarmed"},
        runs,
    )


def selection() -> None:
    evaluation = evaluated("benchmark=umn", "descriptors=with_chlac")
    kept = np.mean([share for name, share in evaluation.kept_columns.items() if name.startswith("chlac.")])
    row = ["`descriptors=with_chlac`", *percents(evaluation.scores, "auc", "balanced_accuracy"), f"{100 * kept:.0f}"]
    record("with_chlac", ["UMN, seed 0, %", "AUC", "Balanced accuracy", "CHLAC columns kept"], [row])


def mfpm() -> None:
    runs = {f"`matcher={name}`": ["benchmark=ped1", "method=mfpm", f"matcher={name}"] for name in ("surf", "learned")}
    table(
        "vehicles", "Ped1's vehicles, %", {"precision": "Precision", "recall": "Recall", "f1": "F1", "auc": "AUC"}, runs
    )


def misses(scenario: crowdlab.Scenario) -> list[float]:
    """Of each method and of two trivial guesses, as shares of the diagonal. Infinite where no place is given."""
    clip, camera = crowdlab.SimulatedClip(scenario), scenario.camera
    frames, places = list(clip), []
    for method in LOCATORS:
        results = pipeline_from(exact_settings(f"method={method}")).run(frames)
        places.append({event.kind: (event.x, event.y) for result in results for event in result.events})
    nowhere, size_px = (np.inf, np.inf), np.array([camera.width_px, camera.height_px])
    guesses = [
        *(place.get("escape_center", nowhere) for place in places),
        places[0].get("crowd_anomaly", nowhere),
        size_px / 2,
    ]
    return (
        np.linalg.norm(
            np.nan_to_num(np.array(guesses, float), nan=np.inf, posinf=np.inf) - clip.panic_origin_px, axis=1
        )
        / np.linalg.norm(size_px)
    ).tolist()


def centres_on(clip: object) -> list[str]:
    cells = []
    for method in LOCATORS:
        results = pipeline_from(exact_settings(f"method={method}"), scene=clip.scene).run(clip.frames())
        places = [f"{e.x:.0f}, {e.y:.0f}" for result in results for e in result.events if e.kind == "escape_center"]
        cells.append(places[-1] if places else "none")
    return cells


def escape() -> None:
    panics = [random_scenario("idle-panic" if seed % 4 == 0 else "panic", seed, 10) for seed in range(1000, 1040)]
    one_way = [random_scenario("stampede", seed, 10) for seed in range(1040, 1046)]
    one_way += [replace(panic, panic_origin=ONE_WAY_ORIGINS[n % 3]) for n, panic in enumerate(panics[:15])]
    errors, wrong = (np.array(in_parallel(misses, scenarios, None, "scenes")).T for scenarios in (panics, one_way))
    names = (*LOCATORS, "baseline: the crowd's mean place at the alarm", "baseline: the middle of the frame")
    rows = [
        [
            name,
            f"{100 * np.median(error):.1f}",
            f"{(error <= 0.05).sum()}",
            f"{np.isfinite(error).sum()}",
            f"{np.isfinite(other).sum()}",
        ]
        for name, error, other in zip(names, errors, wrong, strict=True)
    ]
    header = [
        "Median error, % of the diagonal",
        "Within 5%",
        f"Given a place, of {len(panics)}",
        f"One-way flights given one, of {len(one_way)}",
    ]
    record("escape", ["Simulated panics", *header], rows)
    clips = loaded("umn").clips
    places = in_parallel(centres_on, clips, None, "clips")
    record(
        "escape_umn",
        ["UMN, `x, y`", *(clip.name[-2:] for clip in clips)],
        [[method, *(row[n] for row in places)] for n, method in enumerate(LOCATORS)],
    )


def speed() -> None:
    """Use an idle machine."""
    umn, ped = loaded("umn").clips, loaded("ped1").clips
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        pets = filmed(FrameFolder(next((DATA_ROOT / "mot").rglob("PETS09-S2L1"))), 7, root / "PETS09.mp4")
        lawn = filmed(umn[0].frames(), 30, root / "clips/UMN-01.mp4")
        path = filmed(ped[23].frames(), 10, root / "Ped1-Test024.mp4")
        (root / "examples").mkdir()
        for frame in (frame for frame in ped[18].frames() if frame.number in EXAMPLES[ped[18].name]):
            x1, y1, x2, y2 = EXAMPLES[ped[18].name][frame.number]
            cv2.imwrite(str(root / f"examples/{frame.number}.png"), frame.image[y1:y2, x1:x2])
        command("train", "method=chlac", f"data={lawn}", f"out={root}/model")
        runs = [
            (pets, {"method": "trajectory"}),
            (lawn, {"method": "chlac", "weights": root / "model"}),
            (lawn, {"method": "escape"}),
            *(
                (path, {"method": "mfpm", "examples": root / "examples", "matcher": name})
                for name in ("surf", "learned")
            ),
        ]
        rows = [timed(video, settings, root / "out") for video, settings in runs]
    record(
        "companion_speed",
        ["Method", "Footage", "`analyze()`, fps", "`run render=false`, fps", "`run`, fps"],
        rows,
        page="performance.md",
    )


def filmed(frames: object, fps: float, path: Path) -> Path:
    path.parent.mkdir(exist_ok=True)
    writer = VideoWriter(path, fps)
    for frame in frames:
        writer.add(frame.image, frame.time_s)
    writer.finish()
    return path


def command(*words: object) -> float:
    start_s = perf_counter()
    subprocess.run([sys.executable, "-m", "crowdlab", *words], check=True, capture_output=True)
    return perf_counter() - start_s


def timed(video: Path, settings: dict, out: Path) -> list[str]:
    results, start_s = crowdlab.analyze(video, **settings), perf_counter()
    shapes = [result.frame.image.shape for result in results]
    rates = [len(shapes) / (perf_counter() - start_s)]
    for render in ("false", "true"):
        whole_s = command(
            "run", video, *(f"{k}={v}" for k, v in settings.items()), f"render={render}", f"out={out}", "overwrite=true"
        )
        rates.append(len(shapes) / whole_s)
    name = " ".join(settings[key] for key in ("method", "matcher") if key in settings)
    return [name, f"{video.stem}, {shapes[0][1]}x{shapes[0][0]}", *(f"{rate:.0f}" for rate in rates)]


if __name__ == "__main__":
    for measure in chosen([tracking, chlac, selection, mfpm, escape, speed], sys.argv[1:]):
        measure()
