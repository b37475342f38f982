"""Makes a fresh pipeline's results go on from an earlier run's.

Stages are never saved. They regain their state by seeing again what led up to the last frame done.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from crowdlab.geometry.assignment import assign
from crowdlab.geometry.boxes import iou
from crowdlab.outputs.progress import Progress
from crowdlab.pipeline import Pipeline
from crowdlab.records import UNTRACKED, Event, FrameResult, People
from crowdlab.storage import mot_rows
from crowdlab.video.source import Source

_RUN_UP_S = 70.0
"""Longer than any rule remembers."""
_MIN_IOU, _SLACK_S, _LATELY_S = 0.4, 0.25, 6.0
_LASTING = re.compile(r"(?<= for )\d+(\.\d+)?(?= s\b)")
"""How long a reason says that its episode has gone on."""


def continued(pipeline: Pipeline, source: Source, progress: Progress, tracks_path: Path) -> Iterator[FrameResult]:
    """The results of the run-up as they come, then the later ones with the earlier run's ids and episodes."""
    if not progress.number:
        yield from pipeline.run(source)
        return
    seam = _Seam(tracks_path, progress.number - _LATELY_S * source.fps)
    results = pipeline.run(itertools.dropwhile(lambda frame: frame.time_s < progress.time_s - _RUN_UP_S, source))
    for result in results:
        seam.match_people(result)
        if result.frame.number >= progress.number:
            seam.match_episodes(result, progress)
            pipeline.recall(progress.summary.tables)
            yield from map(seam.joined, itertools.chain([result], results))
            return
        yield result


class _Seam:
    """Whoever was seen lately keeps their id, and anyone else gets one that was never used."""

    def __init__(self, tracks_path: Path, from_number: float) -> None:
        highest_id, lately = 0, [np.zeros((0, 7))]
        for block in mot_rows.own_blocks(tracks_path) if tracks_path.exists() else ():
            highest_id = int(block[:, 1].max(initial=highest_id))
            lately.append(block[block[:, 0] >= from_number])
        self._earlier = mot_rows.by_frame(np.concatenate(lately))
        self._ids = defaultdict(itertools.count(highest_id + 1).__next__, {UNTRACKED: UNTRACKED})
        self._beginnings: dict[tuple, Event] = {}

    def match_people(self, result: FrameResult) -> None:
        if earlier := self._earlier.get(result.frame.number):
            rows, columns = assign(1 - iou(result.people.boxes, earlier.boxes), 1 - _MIN_IOU)
            matched = dict(zip(result.people.ids[rows].tolist(), earlier.ids[columns].tolist(), strict=True))
            for new in [new for new, old in self._ids.items() if old in matched.values()]:
                del self._ids[new]  # the latest match counts
            self._ids |= matched

    def match_episodes(self, result: FrameResult, progress: Progress) -> None:
        earlier = list(progress.ongoing)
        for event in result.events:
            if same := [old for old in earlier if self._may_be_one(old, event, progress.time_s)]:
                earlier.remove(old := min(same, key=lambda old: abs(old.start_s - event.start_s)))
                self._beginnings[event.identity] = old
                if event.track_id and old.track_id and old.track_id not in self._ids.values():
                    self._ids.setdefault(event.track_id, old.track_id)

    def joined(self, result: FrameResult) -> FrameResult:
        people = result.people
        ids = np.array([self._ids[track_id] for track_id in people.ids.tolist()], int)
        events = tuple(map(self._joined_event, result.events))
        return replace(result, people=People(people.boxes, people.scores, ids, people.velocities), events=events)

    def _may_be_one(self, old: Event, new: Event, seam_s: float) -> bool:
        """Of someone who is out of sight, only the times tell."""
        if (old.kind, old.subject) != (new.kind, new.subject):
            return False
        paused_together = old.end_s < seam_s - _SLACK_S and abs(old.end_s - new.end_s) < _SLACK_S
        is_same_person = old.track_id is None or self._ids.get(new.track_id or 0) == old.track_id
        return is_same_person or paused_together or abs(old.start_s - new.start_s) < _SLACK_S

    def _joined_event(self, event: Event) -> Event:
        if old := self._beginnings.get(event.identity):
            missed_s = event.start_s - old.start_s
            longer = _LASTING.sub(lambda s: f"{float(s[0]) + missed_s:.{len(s[1] or '.') - 1}f}", event.reason)
            reason = old.reason if old.score > event.score else longer
            return replace(old, end_s=event.end_s, score=max(old.score, event.score), reason=reason)
        return event if event.track_id is None else replace(event, track_id=self._ids[event.track_id])
