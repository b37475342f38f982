"""What the shortcuts cost in accuracy."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from alarm_models import rows_of
from joblib import Parallel, delayed
from measure_alarms import alarm_starts_s, scores_of
from measure_rules import KINDS, SEEDS, played
from recording import DATA_ROOT, evaluated

from crowdlab import People, Scenario, SimulatedClip
from crowdlab.assembly import settings_from, stage_from
from crowdlab.benchmarks import mot, umn
from crowdlab.evaluation.following import follow
from crowdlab.metrics.tracking import identity_scores
from crowdlab.video.frame_folder import FrameFolder

HEADER = ["Footage", "Measure", "`exact=true`", "Default"]
_WAYS = {exact: settings_from([f"exact={exact}"]) for exact in (True, False)}
_SIMULATED = [Scenario(8, 30, walkers, 3, seed=6100 + walkers) for walkers in range(3, 35, 4)]


def rows() -> list[list[object]]:
    found = []
    for name, copies in ("PETS09-S2L1", 4), ("TUD-Stadtmitte", 16):
        scores = _both(_sequence_scores, [(name, copy) for copy in range(copies)])
        found += _rows_of(name, scores[:, 0]) + _rows_of(f"{name}, mean of {copies} copies", scores.mean(axis=1))
    found += _rows_of("8 simulated clips, 30 fps", _both(_simulated_scores, _SIMULATED).mean(axis=1))
    for name, measures in (
        ("ucsd", {"mae": "count MAE"}),
        ("umn", {"auc": "AUC", "balanced_accuracy": "balanced accuracy"}),
    ):
        scores = [evaluated(f"benchmark={name}", f"exact={exact}").scores for exact in (True, False)]
        found += [
            [f"`eval benchmark={name}`", words, *(f"{s[key]:.3f}" for s in scores)] for key, words in measures.items()
        ]
    return found + _alarm_rows() + _rule_rows()


def _alarm_rows() -> list[list[object]]:
    clips, delays_s = umn.load(DATA_ROOT / "umn").clips, np.full((2, len(umn.LENGTHS)), np.inf)
    for way, settings in enumerate(_WAYS.values()):
        model = stage_from(settings, "anomaly")
        for index, (clip, found) in enumerate((clip, rows_of(clip, settings)) for clip in clips):
            starts_s = alarm_starts_s(found.times_s, scores_of(model, found, settings), settings)
            delays_s[way, index] = min(starts_s, default=np.inf) - clip.onset_s
    return [
        ["The shipped alarm on UMN, which it learned from", "median delay, s", *np.median(delays_s, axis=1).round(2)],
        ["", "early or missed, of 11", *((delays_s < 0) | np.isinf(delays_s)).sum(axis=1)],
    ]


def _rule_rows() -> list[list[object]]:
    scenes = [(seed, (10, 25, 30)[seed % 3]) for seed in SEEDS[:6]]
    counts = sum(Parallel(-1)(delayed(played)(*scene, _WAYS) for scene in scenes), Counter())
    episodes, found, false = (
        [sum(counts[way, kind, part] for kind in KINDS) for way in _WAYS] for part in ("episodes", "found", "false")
    )
    return [
        ["Rules on 6 simulated scenes, 10 to 30 fps", f"episodes found, of {episodes[0]}", *found],
        ["", "normal people flagged", *false],
    ]


def _both(score, cases) -> np.ndarray:
    """`(exact or not, cases, HOTA or MAE)`"""
    scores = Parallel(-1)(delayed(score)(case, exact) for exact in (True, False) for case in cases)
    return np.reshape(scores, (2, -1, 2))


def _rows_of(footage: str, scores: np.ndarray) -> list[list[object]]:
    hota, mae = scores.T
    return [[footage, "HOTA", *(f"{100 * h:.1f}" for h in hota)], ["", "count MAE", *(f"{m:.3f}" for m in mae)]]


def _sequence_scores(case: tuple[str, int], exact: bool) -> tuple[float, float]:
    """One sequence's score jumps at the least change. So every other copy is mirrored, and later ones are trimmed."""
    (sequence,), (trim, is_mirrored) = mot.load(DATA_ROOT / "mot", [case[0]]), divmod(case[1], 2)
    source = FrameFolder(sequence.folder, by_name=True)
    height_px, width_px = next(iter(source)).image.shape[:2]
    frames = (replace(frame, image=frame.image[: height_px - 3 * trim]) for frame in source if frame.number > trim)
    truth = {number: people for number, people in sequence.truth.items() if number > trim}
    if is_mirrored:
        frames = (replace(frame, image=cv2.flip(frame.image, 1)) for frame in frames)
        for number, people in truth.items():
            boxes = people.boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (width_px, 0, width_px, 0)
            truth[number] = People(boxes, people.scores, people.ids)
    return _scores(frames, truth, exact)


def _simulated_scores(scenario: Scenario, exact: bool) -> tuple[float, float]:
    pairs = [(frame, truth.people[truth.visible_share > 0.2]) for frame, truth in SimulatedClip(scenario).with_truth()]
    return _scores((frame for frame, _ in pairs), {frame.number: people for frame, people in pairs}, exact)


def _scores(frames, truth: dict[int, People], exact: bool) -> tuple[float, float]:
    cv2.setNumThreads(1)
    followed = follow(frames, _WAYS[exact])
    errors = [count - len(truth.get(number, ())) for number, count in followed.counts.items()]
    return identity_scores([(truth, followed.final)])["hota"], np.abs(errors).mean()
