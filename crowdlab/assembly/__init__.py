"""Composes settings and builds stages from them, for the commands and the Python API alike."""

from crowdlab.assembly.settings import TEXT_KEYS, Settings, is_for_launcher, settings_from, with_models, with_tuning
from crowdlab.assembly.stages import check_together, learner_from, pipeline_from, scene_from, source_from, stage_from

__all__ = [
    "TEXT_KEYS",
    "Settings",
    "check_together",
    "is_for_launcher",
    "learner_from",
    "pipeline_from",
    "scene_from",
    "settings_from",
    "source_from",
    "stage_from",
    "with_models",
    "with_tuning",
]
