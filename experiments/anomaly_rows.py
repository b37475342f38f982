"""Descriptor rows of the clips that the anomaly model is fitted to or scored on. They are kept between runs."""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from recording import DATA_ROOT

import crowdlab
from crowdlab.assembly import pipeline_from, settings_from, stage_from
from crowdlab.benchmarks import med, simulated, umn
from crowdlab.benchmarks.clips import LabelledClip
from crowdlab.records import Verdict
from crowdlab.storage.atomic import replacing
from crowdlab.storage.cache import cache_folder
from crowdlab.storage.model_files import digest
from crowdlab.training import anomaly

SETTINGS = settings_from()
MEANINGS = stage_from(SETTINGS, "descriptors").meanings
_UPSTREAM = "detector", "verifier", "tracker", "observer", "descriptors"
_LATER_CODE = {"classifiers", "commands", "counting", "events", "outputs", "selection"}


def rows_of(clip: LabelledClip) -> anomaly.ClipRows:
    code = sorted(p for p in Path(crowdlab.__file__).parent.rglob("*.py") if p.parent.name not in _LATER_CODE)
    recipe = [
        digest(Path(SETTINGS["models"]["network"])),
        [SETTINGS[stage] for stage in _UPSTREAM],
        [path.read_text("utf-8") for path in code],
    ]
    path = cache_folder() / "anomaly_rows" / hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:12]
    path /= f"{clip.name}-{clip.min_gap_s:.2f}.npz"
    if not path.exists():
        pipeline = pipeline_from(SETTINGS, scene=clip.scene, anomaly=SimpleNamespace(judge=lambda _: Verdict()))
        with replacing(path) as scratch:
            np.savez(scratch, **asdict(anomaly.describe(clip, pipeline)))
    with np.load(path) as saved:
        return anomaly.ClipRows(clip.place, saved["times_s"], saved["values"], saved["labels"])


def training_sets(without_place: str) -> list[list[anomaly.ClipRows]]:
    """UMN less one scene (at 30 fps, and thinned to 5), MED's panics and neutral parts, and simulated clips."""
    umn_clips = [clip for clip in umn.clips(DATA_ROOT) if clip.place != without_place]
    umn_clips += [replace(clip, min_gap_s=0.19) for clip in umn_clips]
    data_sets = umn_clips, med.clips(DATA_ROOT, abnormal=(med.PANIC,)), simulated.training_clips()
    return [[rows_of(clip) for clip in clips] for clips in data_sets]
