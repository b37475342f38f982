"""One simulated panic, filmed at different sizes and frame rates, with default settings."""

from dataclasses import replace

import numpy as np
from recording import exact_settings, record

import crowdlab
from crowdlab import Camera, Scenario, SimulatedClip
from crowdlab.assembly import pipeline_from
from crowdlab.metrics.tracking import identity_scores

PANIC = Scenario(duration_s=8.5, fps=10, walkers=14, panic_s=6.0, seed=21)
CLOSE_UP = Camera(1920, 1080, elevation_m=2.4, tilt_deg=9, focal_widths=1.7)
VARIANTS = [
    *(replace(PANIC, fps=fps) for fps in (2, 5, 10, 30, 60)),
    replace(PANIC, camera=Camera(238, 158, elevation_m=9.5, focal_widths=0.9)),
    replace(PANIC, camera=Camera(1920, 1080)),
    replace(PANIC, camera=CLOSE_UP, walkers=6, standers=1),
]


def measure(scenario: crowdlab.Scenario) -> list[object]:
    frames, truths = zip(*SimulatedClip(scenario).with_truth(), strict=True)
    results = list(pipeline_from(exact_settings()).run(frames))
    visible = {frame.number: t.people[t.visible_share > 0.2] for frame, t in zip(frames, truths, strict=True)}
    alarms_s = [result.frame.time_s - scenario.panic_s for result in results if result.alarm]
    return [
        f"{scenario.camera.width_px}x{scenario.camera.height_px}",
        scenario.fps,
        f"{np.median(truths[0].people.heights_px):.0f}",
        f"{np.mean([abs(result.count - len(visible[result.frame.number])) for result in results]):.2f}",
        f"{100 * identity_scores([(visible, {r.frame.number: r.people for r in results})])['hota']:.1f}",
        f"{alarms_s[0]:+.2f}" if alarms_s else "none",
    ]


if __name__ == "__main__":
    header = ["Size", "fps", "Median person, px", "Count MAE", "Causal HOTA", "First alarm after the panic, s"]
    record("invariance", header, [measure(scenario) for scenario in VARIANTS])
