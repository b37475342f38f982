"""How many walkers the paper's verification keeps, and how many cyclists it rejects.

ped1_cyclists.csv is model-labelled: points on the default method's fast tracks, kept where the picture shows a rider.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from recording import DATA_ROOT, exact_settings, loaded, record

from crowdlab.assembly import pipeline_from, stage_from
from crowdlab.benchmarks import ped
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.geometry.silhouettes import Silhouette
from crowdlab.records import People, Sighting
from crowdlab.silhouettes.gait import Judgement

SETTINGS = exact_settings("method=paper")
CYCLISTS = np.loadtxt(Path(__file__).with_name("ped1_cyclists.csv"), delimiter=",", skiprows=1)
LAST_DEVELOPMENT_CLIP = 12


def weizmann(action: str) -> Iterator[Judgement]:
    for clip in (clip for clip in loaded("weizmann") if clip.action == action):
        verifier = stage_from(SETTINGS, "verifier")
        for frame, mask in zip(clip.frames(), clip.masks, strict=True):
            verifier.verify(frame, Sighting(People.nobody(), np.float32(mask) - 0.5))
            yield from verifier.judgements


def ped1(clip: LabelledClip, is_wanted: Callable[[int, Silhouette], bool]) -> Iterator[Judgement]:
    pipeline = pipeline_from(
        SETTINGS, trails=None, watchers={}, **dict.fromkeys(("splitter", "tracker", "counter", "observer", "anomaly"))
    )
    for result in pipeline.run(clip.frames()):
        yield from (j for j in pipeline.verifier.judgements if is_wanted(result.frame.number, j.silhouette))


def cyclists(clip: LabelledClip) -> Iterator[Judgement]:
    rows = CYCLISTS[CYCLISTS[:, 1] == int(clip.name.removeprefix("Test"))]
    paths = [rows[rows[:, 0] == cyclist, 2:] for cyclist in np.unique(rows[:, 0])]

    def holds_a_cyclist(frame: int, silhouette: Silhouette) -> bool:
        places = np.array([[np.interp(frame, p[:, 0], side, np.nan, np.nan) for side in p.T[1:]] for p in paths])
        return bool(((places > silhouette.box[:2]) & (places < silhouette.box[2:])).all(axis=1).any())

    return ped1(clip, holds_a_cyclist) if paths else iter(())


def rates(judgements: list[Judgement]) -> list[object]:
    def rejected(chosen: list[Judgement], **changes: float) -> str:
        verifier = stage_from(SETTINGS, "verifier", **changes)
        return f"{100 * np.mean([not verifier.keeps(judgement) for judgement in chosen]):.1f}"

    judged = [judgement for judgement in judgements if judgement.gait]
    alone = (rejected(judged, skeleton_weight=weight) for weight in (1.0, 0.0))
    return [
        len(judgements),
        f"{100 * len(judged) / len(judgements):.0f}",
        rejected(judgements),
        rejected(judged),
        *alone,
    ]


if __name__ == "__main__":
    data = ped.load(DATA_ROOT / "ped1", "UCSDped1")
    groups = {f"Weizmann, {action}": list(weizmann(action)) for action in ("walk", "run")}
    groups["Ped1 walkers, Train021-034"] = [j for clip in data.normal_clips[20:] for j in ped1(clip, lambda *_: True)]
    for name, clips in (
        ("3 development", data.clips[:LAST_DEVELOPMENT_CLIP]),
        ("14 test", data.clips[LAST_DEVELOPMENT_CLIP:]),
    ):
        groups[f"Ped1, {name} cyclists"] = [judgement for clip in clips for judgement in cyclists(clip)]
    header = [
        "Silhouettes",
        "Judged, %",
        "Rejected, % of all",
        "Rejected, % of judged",
        "Skeleton alone",
        "Force alone",
    ]
    record("verification", ["", *header], [[name, *rates(judgements)] for name, judgements in groups.items()])
