"""The rules about single people, and line crossings: `measure_rules.py [simulated] [rates] [real] [lines]`."""

import sys
from collections import Counter, defaultdict
from functools import partial

import numpy as np
from recording import DATA_ROOT, chosen, evaluated, exact_settings, loaded, percents, record

from crowdlab import SimulatedClip
from crowdlab.assembly import Settings, pipeline_from
from crowdlab.benchmarks import mot
from crowdlab.benchmarks.scripted import RULE_OF_ROLE, random_play
from crowdlab.evaluation.baselines import MAJORITY
from crowdlab.evaluation.following import Known, events_in
from crowdlab.evaluation.rules import events_of_tracks
from crowdlab.evaluation.workers import in_parallel
from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import iou
from crowdlab.scene import Line, Scene, Zone
from crowdlab.video.frame_folder import FrameFolder

SEEDS = range(1000, 1040)
"""The rules were developed on seeds below 40."""
METHODS = {method: exact_settings(f"method={method}") for method in ("default", "trajectory")}
KINDS = ("running", "loitering", "squatting", "intrusion")
LINES = {"middle": [(384, 100), (384, 570)], "right": [(600, 150), (600, 450)], "across": [(150, 280), (700, 280)]}


def played(seed: int, fps: float = 10, methods: dict[str, Settings] = METHODS) -> Counter:
    """An event belongs to the actor whom its track covers as it begins. Every other actor is normal for its rule."""
    play, counts = random_play(seed, fps), Counter()
    zone = Zone("staff", play.restricted_px, restricted=True)
    frames, truths = zip(
        *((frame, truth.people) for frame, truth in SimulatedClip(play.scenario).with_truth()), strict=True
    )
    actors = {actor for people in truths for actor in people.ids.tolist()}
    doers = {kind: {n for n in actors if RULE_OF_ROLE.get(play.roles[n - 1]) == kind} for kind in KINDS}
    trespassers = {actor for people in truths for actor in people.ids[zone.holds(people.feet_px)].tolist()}
    for method, settings in methods.items():
        pipeline = pipeline_from(settings, scene=Scene(zones=(zone,)), observer=None)
        covered, events, flagged = defaultdict(list), {}, defaultdict(Counter)
        for result, truth in zip(pipeline.run(frames), truths, strict=True):
            events |= {event.identity: event for event in result.events if event.kind in KINDS}
            for row, column in zip(*assign(1 - iou(result.people.boxes, truth.boxes), 0.7), strict=True):
                covered[result.people.ids[row]].append((result.frame.time_s, truth.ids[column]))
        for event in events.values():
            near = Counter(actor for time_s, actor in covered[event.track_id] if -0.5 <= time_s - event.start_s <= 2)
            actor = max(near, key=near.get, default=-event.track_id)
            first_s, last_s = play.acts_s[actor - 1] if actor in doers[event.kind] else (0, 0)
            flagged[event.kind][actor] += actor not in doers[event.kind] or first_s - 1 <= event.start_s <= last_s + 1
        for kind in KINDS:
            excused = doers[kind] | (trespassers if kind == "intrusion" else set())
            counts[method, kind, "episodes"] += len(doers[kind])
            counts[method, kind, "found"] += sum(flagged[kind][actor] > 0 for actor in doers[kind])
            counts[method, kind, "split"] += sum(flagged[kind][actor] > 1 for actor in doers[kind])
            counts[method, kind, "normal"] += len(actors - excused)
            counts[method, kind, "false"] += len(flagged[kind].keys() - excused)
    return counts


def simulated() -> None:
    counts = sum(in_parallel(played, SEEDS, None, "scenes"), Counter())

    def share(method: str, kind: str, part: str, whole: str) -> str:
        part_count, whole_count = counts[method, kind, part], counts[method, kind, whole]
        return f"{100 * part_count / max(whole_count, 1):.1f} ({part_count}/{whole_count})"

    ratios = ("found", "episodes"), ("false", "normal"), ("split", "found")
    rows = [
        [f"{method}, {kind}", *(share(method, kind, *ratio) for ratio in ratios)]
        for method in METHODS
        for kind in KINDS
    ]
    header = ["Simulated, %", "Episodes found", "Normal people flagged", "Found episodes given twice"]
    record("rules_simulated", header, [*rows, ["baseline: flag nobody; everybody", "0; 100", "0; 100", ""]])


def rates() -> None:
    rows = []
    for fps in (10, 30):
        counts = sum(in_parallel(partial(played, fps=fps), SEEDS[:3], None, "scenes"), Counter())
        parts = ("episodes", "found", "false", "split")
        rows.append([fps, *(sum(counts["default", kind, part] for kind in KINDS) for part in parts)])
    record("rules_rates", ["fps", "Episodes", "Found", "Normal people flagged", "Given twice"], rows)


def calm_events(clip: object) -> tuple[Counter, int]:
    """Of a clip's frames before anything abnormal, and the number of tracks there."""
    until_s = np.inf if clip.onset_s is None else clip.onset_s - 1
    pipeline = pipeline_from(exact_settings(), scene=clip.scene, observer=None)
    events, tracks = set(), set()
    for result in pipeline.run(frame for frame in clip.frames() if frame.time_s < until_s):
        events |= {event.identity for event in result.events}
        tracks |= set(result.people.ids.tolist())
    return Counter(kind for kind, *_ in events), len(tracks)


def real() -> None:
    runs = {
        "Weizmann, silhouettes' boxes": ["benchmark=weizmann"],
        "Weizmann, from pixels": ["benchmark=weizmann", "oracle=false"],
        "Weizmann, boxes, without the gait test": ["benchmark=weizmann", "watchers.running.min_jogging_speed=9"],
        "Weizmann, the same, played at 50 fps": [
            "benchmark=weizmann",
            "watchers.running.min_jogging_speed=9",
            "fps=50",
        ],
        "CAVIAR": ["benchmark=caviar"],
        "CAVIAR, `method=trajectory`": ["benchmark=caviar", "method=trajectory"],
    }
    keys, rows = ("accuracy", "balanced_accuracy", "false_positive_rate"), []
    for name, words in runs.items():
        evaluation = evaluated("method=default", *words)
        rows.append([name, *percents(evaluation.scores, *keys), *percents(evaluation.baselines[MAJORITY], "accuracy")])
    record(
        "rules_real",
        ["%", "Accuracy", "Balanced accuracy", "Normal tracks flagged", "Baseline accuracy: majority"],
        rows,
    )

    (pets,) = mot.load(DATA_ROOT / "mot", ["PETS09-S2L1"])
    true_events = events_of_tracks(pets.truth, pets.frames, pets.fps, exact_settings())
    counted = {"PETS09, true tracks": (Counter(e.kind for e in true_events), len(np.unique(pets.labels[:, 1])))}
    for name, clips in {
        "UMN, before each escape": loaded("umn").clips,
        "Ped1, Train001-012": loaded("ped1").normal_clips[:12],
    }.items():
        events, tracks = zip(*in_parallel(calm_events, clips, None, "clips"), strict=True)
        counted[name] = sum(events, Counter()), sum(tracks)
    rows = [[name, tracks, *(events[kind] for kind in KINDS[:3])] for name, (events, tracks) in counted.items()]
    record("rules_calm", ["Calm footage", "Tracks", *KINDS[:3]], rows)


def plain_crossings(truth: dict, line: Line) -> list[int]:
    """Each step of a true track that cuts the segment, with no margin."""
    counts, last = [0, 0], {}
    for people in truth.values():
        for person, foot in zip(people.ids.tolist(), people.feet_px, strict=True):
            before, after = line.side_px(last.get(person, foot)), line.side_px(foot)
            if (before > 0) != (after > 0):
                counts[after <= 0] += line.spans(last[person] + before / (before - after) * (foot - last[person]))
            last[person] = foot
    return counts


def lines() -> None:
    (pets,) = mot.load(DATA_ROOT / "mot", ["PETS09-S2L1"])
    scene = Scene(lines=tuple(Line(name, np.array(ends, float)) for name, ends in LINES.items()))
    runs = {
        "true tracks": ("default", {"detector": Known(pets.truth), "verifier": None, "tracker": None}),
        "default, from pixels": ("default", {}),
        "baseline: `method=trajectory`": ("trajectory", {}),
    }
    rows = [
        ["true tracks, every cut", *(" + ".join(map(str, plain_crossings(pets.truth, line))) for line in scene.lines)]
    ]
    for name, (method, parts) in runs.items():
        events = events_in(FrameFolder(pets.folder), exact_settings(f"method={method}"), scene=scene, **parts)
        reasons = Counter(event.reason for event in events)
        rows.append(
            [
                name,
                *(
                    " + ".join(str(reasons[f"crossed {line.name} {way}"]) for way in line.directions)
                    for line in scene.lines
                ),
            ]
        )
    record("lines", ["PETS09-S2L1", *(f"{line.name}: {' + '.join(line.directions)}" for line in scene.lines)], rows)


if __name__ == "__main__":
    for measure in chosen([simulated, rates, real, lines], sys.argv[1:]):
        measure()
