"""Alarm delays on UMN, each scene held out in turn, and the shipped model's alarms on calm footage."""

import numpy as np
from anomaly_rows import MEANINGS, SETTINGS, rows_of, training_sets
from recording import DATA_ROOT, record

from crowdlab.assembly import stage_from
from crowdlab.benchmarks import mot, simulated, umn
from crowdlab.benchmarks.clips import NORMAL, LabelledClip
from crowdlab.classifiers.anomaly_model import AnomalyModel
from crowdlab.records import People, Verdict
from crowdlab.training import anomaly
from crowdlab.video.frame_folder import FrameFolder

SEEDS = (0, 1, 2)
ENERGY = list(MEANINGS).index("energy.mean")


def scores_of(model: AnomalyModel, rows: anomaly.ClipRows) -> np.ndarray:
    return model.rules.score(rows.values[:, [list(MEANINGS).index(name) for name in model.meanings]])


def alarm_starts_s(times_s: np.ndarray, scores: np.ndarray) -> list[float]:
    alarm, nobody = stage_from(SETTINGS, "alarm"), People.nobody()
    updates = (alarm.update(time_s, Verdict(score), nobody) for time_s, score in zip(times_s, scores, strict=True))
    return sorted({event.start_s for events in updates for event in events})


def first_alarm(clip: LabelledClip, scores: np.ndarray) -> str:
    starts_s = alarm_starts_s(rows_of(clip).times_s, scores)
    return f"{starts_s[0] - clip.onset_s:+.2f}" if starts_s else "none"


def measure_umn() -> None:
    table = []
    for place in ("lawn", "indoor", "plaza"):
        data_sets = training_sets(without_place=place)
        models = [anomaly.fit(data_sets, MEANINGS, seed=seed) for seed in SEEDS]
        # The trivial alarm: mean motion above nearly all of the normal training rows.
        normal = np.concatenate([rows.values[rows.labels == NORMAL, ENERGY] for clips in data_sets for rows in clips])
        for clip in (clip for clip in umn.clips(DATA_ROOT) if clip.place == place):
            rows = rows_of(clip)
            scores = [
                *(scores_of(model, rows) for model in models),
                rows.values[:, ENERGY] > np.quantile(normal, 0.999),
            ]
            table.append([clip.name, place, *(first_alarm(clip, score) for score in scores)])
    header = ["First alarm after the onset, s", "Held-out scene", *(f"Seed {seed}" for seed in SEEDS), "Baseline"]
    record("umn_alarms", header, table)


def measure_calm() -> None:
    def calm(source: FrameFolder) -> LabelledClip:
        return LabelledClip(source.name, "calm", source, np.array([NORMAL]), 1.0)

    def new_scenes(kind: str) -> list[LabelledClip]:
        rates = enumerate((2, 7, 15, 25, 5, 7, 10, 10))
        return [simulated.labelled(f"{kind}-{n}", simulated.random_scenario(kind, n, fps)) for n, fps in rates]

    ped1 = sorted(DATA_ROOT.glob("ped1/*/UCSDped1/Train/Train*"))
    footage = {
        **{name: [calm(FrameFolder(mot.sequence(DATA_ROOT, name)))] for name in ("PETS09-S2L1", "TUD-Stadtmitte")},
        f"Ped1, {len(ped1)} training clips": [calm(FrameFolder(folder, fps=10)) for folder in ped1],
        "simulated train unloading, 8 new scenes": new_scenes("train"),
        "simulated crowd setting off at a green light, 8 new scenes": new_scenes("green-light"),
    }
    model, table = stage_from(SETTINGS, "anomaly"), []
    for name, clips in footage.items():
        runs = [(rows.times_s, scores_of(model, rows)) for rows in map(rows_of, clips)]
        seconds, alarms = sum(run[0][-1] for run in runs), sum(len(alarm_starts_s(*run)) for run in runs)
        table.append([name, f"{seconds:.0f}", alarms, f"{max(run[1].max() for run in runs):.2f}"])
    record("calm", ["Calm footage", "Seconds", "Alarms", "Highest score"], table)


if __name__ == "__main__":
    measure_umn()
    measure_calm()
