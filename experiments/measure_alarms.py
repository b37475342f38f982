"""Alarm delays on UMN, each scene held out in turn, and the shipped model's alarms on calm footage."""

from functools import partial

import numpy as np
from alarm_models import SHIPPED, alarm_columns, fit, rows_of, training_sets
from recording import DATA_ROOT, exact_settings, record

from crowdlab.assembly import Settings, stage_from
from crowdlab.benchmarks import mall, ped, simulated, umn
from crowdlab.benchmarks.clips import NORMAL, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.evaluation.workers import in_parallel
from crowdlab.records import People, Verdict
from crowdlab.training import anomaly
from crowdlab.video.frame_folder import FrameFolder

SETTINGS = exact_settings(*SHIPPED)
SEEDS = (0, 1, 2)
ENERGY = list(alarm_columns(SETTINGS)).index("energy.mean")


def scores_of(model: AnomalyModel, rows: anomaly.ClipRows, settings: Settings = SETTINGS) -> np.ndarray:
    return model.scores(rows.values, list(alarm_columns(settings)))


def alarm_starts_s(times_s: np.ndarray, scores: np.ndarray, settings: Settings = SETTINGS) -> list[float]:
    alarm, nobody = stage_from(settings, "alarm"), People.nobody()
    updates = (alarm.update(time_s, Verdict(score), nobody) for time_s, score in zip(times_s, scores, strict=True))
    return sorted({event.start_s for events in updates for event in events})


def first_alarm(clip: LabelledClip, scores: np.ndarray) -> str:
    starts_s = alarm_starts_s(rows_of(clip, SETTINGS).times_s, scores)
    return f"{starts_s[0] - clip.onset_s:+.2f}" if starts_s else "none"


def measure_umn() -> None:
    table = []
    for place in ("lawn", "indoor", "plaza"):
        data_sets = training_sets(SETTINGS, without_place=place)
        models = [fit(SETTINGS | {"seed": seed}, without_place=place) for seed in SEEDS]
        # The trivial alarm: mean motion above nearly all of the normal training rows.
        normal = np.concatenate([rows.values[rows.labels == NORMAL, ENERGY] for clips in data_sets for rows in clips])
        for clip in (clip for clip in umn.load(DATA_ROOT / "umn").clips if clip.place == place):
            rows = rows_of(clip, SETTINGS)
            scores = [
                *(scores_of(model, rows) for model in models),
                rows.values[:, ENERGY] > np.quantile(normal, 0.999),
            ]
            table.append([f"umn-{clip.name}", place, *(first_alarm(clip, score) for score in scores)])
    header = ["First alarm after the onset, s", "Held-out scene", *(f"Seed {seed}" for seed in SEEDS), "Baseline"]
    record("umn_alarms", header, table)


def measure_calm() -> None:
    def calm(source: FrameFolder) -> LabelledClip:
        return LabelledClip(source.name, "calm", source, np.array([NORMAL]), 1.0)

    def new_scenes(kind: str) -> list[LabelledClip]:
        rates = enumerate((2, 7, 15, 25, 5, 7, 10, 10))
        return [simulated.labelled(f"{kind}-{n}", simulated.random_scenario(kind, n, fps)) for n, fps in rates]

    ped1 = ped.load(DATA_ROOT / "ped1", "UCSDped1").normal_clips
    footage = {
        **{
            name: [calm(FrameFolder(DATA_ROOT / "mot/MOT15/train" / name))]
            for name in ("PETS09-S2L1", "TUD-Stadtmitte")
        },
        "Mall": [calm(mall.load(DATA_ROOT / "mall").test[0].source)],
        f"Ped1, {len(ped1)} training clips": ped1,
        "simulated train unloading, 8 new scenes": new_scenes("train"),
        "simulated crowd setting off at a green light, 8 new scenes": new_scenes("green-light"),
    }
    table = []
    for name, clips in footage.items():
        cells = []
        for settings in (SETTINGS, exact_settings("method=paper")):
            model, runs = (
                stage_from(settings, "anomaly"),
                in_parallel(partial(rows_of, settings=settings), clips, None, name),
            )
            scores = [scores_of(model, rows, settings) for rows in runs]
            alarms = sum(len(alarm_starts_s(rows.times_s, s, settings)) for rows, s in zip(runs, scores, strict=True))
            cells += [alarms, f"{np.concatenate(scores).max():.2f}"]
        table.append([name, f"{sum(rows.times_s[-1] for rows in runs):.0f}", *cells])
    header = [f"{method}: {what}" for method in ("default", "paper") for what in ("alarms", "highest score")]
    record("calm", ["Calm footage", "Seconds", *header], table)


if __name__ == "__main__":
    measure_umn()
    measure_calm()
