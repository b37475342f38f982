"""The stage that keeps a trail for each person, for the watchers to read."""

from dataclasses import dataclass

import numpy as np

from crowdlab.events.rejoining import rejoined, swapped
from crowdlab.events.speed import WINDOW_TICKS, keeps_size, speeds_of
from crowdlab.events.trail import (
    COLUMNS,
    FEET,
    FRAME_GAP,
    HEIGHT,
    RAW_TOP,
    RAW_WIDTH,
    REACH,
    SCORE,
    SPEED,
    TIME,
    WIDTH,
    Trail,
    tick_at,
)
from crowdlab.geometry import appearance, particles
from crowdlab.geometry.boxes import iou
from crowdlab.geometry.footing import Footing
from crowdlab.records import UNTRACKED, Frame, People, Sighting
from crowdlab.scene import Scene


@dataclass
class Trails:
    scene: Scene
    memory_s: float
    """How long someone may be out of sight."""
    rejoin_distance: float
    """A new track that starts within this many body heights of where a lost one ended goes on with its trail."""
    is_exact: bool = True
    """Otherwise people are looked at less often, and tracks pass more easily from one to another."""

    def __post_init__(self) -> None:
        self.footing = Footing(self.scene.ground)
        self.live: list[Trail] = []
        """Those in view, and those lost for less than `memory_s`."""
        self._time_s = -1.0

    def extend(self, frame: Frame, sighting: Sighting, people: People) -> None:
        if UNTRACKED in people.ids:  # there is no tracker
            return
        if tick_at(frame.time_s) > tick_at(self._time_s):
            self.footing.learn(frame, people)
        frame_gap_s, self._time_s = frame.time_s - self._time_s, frame.time_s
        self.live = [trail for trail in self.live if frame.time_s - trail.latest[TIME] <= self.memory_s]
        for trail in self.live:
            trail.pause()
        ids, samples = people.ids.tolist(), _samples(frame, sighting, people, frame_gap_s)
        looks = appearance.describe(frame.image, people.boxes)
        trails = self._trails_of(ids, samples, looks)
        for row, trail in enumerate(swapped(trails, self._others(trails))):
            if trail.track_id is None and ids[row] in people.backlog:
                trail.backfill(ids[row], _earlier_samples(people.backlog[ids[row]], frame_gap_s), looks[row])
            trail.add(ids[row], samples[row].copy(), looks[row])
        self._note_speeds()

    def _note_speeds(self) -> None:
        """For everyone at once, which is far quicker than each rule's asking about each person."""
        pasts = (past for trail in self.live for past in trail.pasts())
        if windows := [past[-WINDOW_TICKS:] for past in pasts if len(past) >= WINDOW_TICKS]:
            speeds = speeds_of(stacked := np.array(windows), self.footing) * (self.is_exact or keeps_size(stacked))
            for window, speed in zip(windows, speeds, strict=True):
                window[-1, SPEED] = speed

    def _trails_of(self, ids: list[int], samples: np.ndarray, looks: np.ndarray) -> list[Trail]:
        # After a swap two trails have had the same track, and it belongs to the later.
        known = {trail.track_id: trail for trail in sorted(self.live, key=lambda trail: trail.latest[TIME])}
        trails = {row: known[track_id] for row, track_id in enumerate(ids) if track_id in known}
        new = [row for row in range(len(ids)) if row not in trails]
        if new and (lost := self._others(list(trails.values()))):
            found = rejoined(lost, samples[new], looks[new], self.rejoin_distance)
            trails |= {new[index]: trail for index, trail in found.items()}
        for row in new:
            if row not in trails:
                self.live.append(trails.setdefault(row, Trail(samples[row], looks[row])))
        return [trails[row] for row in range(len(ids))]

    def _others(self, trails: list[Trail]) -> list[Trail]:
        taken = set(trails)
        return [trail for trail in self.live if trail not in taken]


def _samples(frame: Frame, sighting: Sighting, people: People, frame_gap_s: float) -> np.ndarray:
    samples, raw = np.ones((len(people), COLUMNS)), people.boxes
    if not len(people):
        return samples
    samples[:, FRAME_GAP] = frame_gap_s
    if len(candidates := (sighting.verified or sighting.people).boxes):
        overlaps = iou(people.boxes, candidates)
        raw = np.where(overlaps.max(axis=1, keepdims=True) > 0.5, candidates[overlaps.argmax(axis=1)], raw)
    if sighting.mask_logits is not None and frame.image is not None:
        on_body = (
            particles.sample(sighting.mask_logits, people.boxes, frame.image.shape, particles.MIDDLE).max(axis=2) > 0
        )
        samples[:, REACH] = 1 - on_body[:, ::-1].argmax(axis=1) / on_body.shape[1]
    samples[:, TIME], samples[:, FEET], samples[:, SCORE] = frame.time_s, people.feet_px, people.scores
    samples[:, [WIDTH, HEIGHT]] = people.boxes[:, 2:] - people.boxes[:, :2]
    samples[:, RAW_TOP], samples[:, RAW_WIDTH] = raw[:, 1], raw[:, 2] - raw[:, 0]
    return samples


def _earlier_samples(backlog: np.ndarray, frame_gap_s: float) -> np.ndarray:
    people = People(backlog[:, 1:5], backlog[:, 5])
    samples = _samples(Frame(0, 0.0, None), Sighting(People.nobody()), people, frame_gap_s)
    samples[:, TIME] = backlog[:, 0]
    return samples
