"""Counts, tracks and events of one clip."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.assembly import Settings, pipeline_from, stage_from
from crowdlab.records import Event, Frame, People, Sighting
from crowdlab.storage import mot_rows


@dataclass(frozen=True)
class Followed:
    """By frame number."""

    counts: dict[int, float]
    causal: mot_rows.PeopleByFrame
    final: mot_rows.PeopleByFrame
    """As `tracks.txt` holds them once the clip has ended."""


@dataclass(frozen=True)
class Known:
    """A detector that answers with labels, and with any ids that they have."""

    people: mot_rows.PeopleByFrame

    def detect(self, frame: Frame) -> Sighting:
        return Sighting(self.people.get(frame.number, People.nobody()))


def follow(frames: Iterable[Frame], settings: Settings, **replacements: Any) -> Followed:
    counts, causal, times_s = {}, {}, []
    for result in pipeline_from(settings, observer=None, anomaly=None, trails=None, watchers={}, **replacements).run(
        frames
    ):
        counts[result.frame.number], causal[result.frame.number] = result.count, result.people
        times_s.append(result.frame.time_s)
    if not (smoother := stage_from(settings, "smoother")):
        return Followed(counts, causal, causal)
    table = smoother.smooth(mot_rows.as_table(causal), np.array(list(causal)), np.array(times_s))
    return Followed(counts, causal, mot_rows.by_frame(table))


def events_in(frames: Iterable[Frame], settings: Settings, **replacements: Any) -> list[Event]:
    """Those of the watchers, each as it was when it ended."""
    results = pipeline_from(settings, observer=None, anomaly=None, **replacements).run(frames)
    return list({event.identity: event for result in results for event in result.events}.values())
