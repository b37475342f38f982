"""The paper's section 3.4.1: keeps the silhouettes that move as walkers do."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from crowdlab.geometry.linking import Labeller
from crowdlab.geometry.person_size import PersonSizeLearner
from crowdlab.geometry.silhouettes import Silhouette, as_people, owners, silhouettes_in
from crowdlab.geometry.sketch import BLUE, GREEN, RED, YELLOW, Sketch
from crowdlab.records import Frame, People, Sighting
from crowdlab.silhouettes.attraction import attraction_force, halves_px
from crowdlab.silhouettes.star_skeleton import StarSkeleton

_MIN_FRAMES = 4
_PEOPLE_IN_A_GROUP = 1.6


@dataclass(frozen=True)
class Gait:
    """Of one silhouette, over the latest window."""

    swing_deg: float
    """The mean of the standard deviations of alpha, beta and gamma."""
    force: float
    force_change: float
    """Equation 4's `|dF/dt|`, per second."""


@dataclass(frozen=True)
class Judgement:
    silhouette: Silhouette
    label: int
    skeleton: StarSkeleton | None = None
    gait: Gait | None = None
    """None for a group, a cut silhouette or a new one, which the tests cannot judge and which are kept."""


@dataclass
class _Moment:
    time_s: float
    halves_px: np.ndarray
    angles_deg: np.ndarray
    force: float = np.nan


@dataclass
class GaitVerifier:
    window_s: float
    walking_swing_deg: float
    """A swing this large gets motion analysis's full vote."""
    min_force_change: float
    """A force that changes less is static: an object, or someone who stands still."""
    walking_force: float
    """Up to this force, the attraction model gives its full vote."""
    riding_force: float
    """From this force on, it gives none."""
    skeleton_weight: float
    """In the average of the two votes. The attraction force has the rest."""
    min_score: float

    def __post_init__(self) -> None:
        self._labeller, self._sizes = Labeller(), PersonSizeLearner()
        self._pasts: dict[int, deque[_Moment]] = {}
        self.judgements: list[Judgement] = []
        """Of the latest frame."""

    def verify(self, frame: Frame, sighting: Sighting) -> People:
        if frame.image is None or sighting.mask_logits is None:
            return sighting.people
        silhouettes = silhouettes_in(sighting, frame.image.shape)
        size, labels = self._sizes.update(silhouettes), self._labeller.label(as_people(silhouettes)).ids.tolist()
        self.judgements = [
            self._judged(silhouette, label, frame.time_s, size.depth_gain(silhouette, frame.image.shape[1]))
            if size and not silhouette.is_cut and size.people_in(silhouette) < _PEOPLE_IN_A_GROUP
            else Judgement(silhouette, label)
            for silhouette, label in zip(silhouettes, labels, strict=True)
        ]
        self._pasts = {j.label: self._pasts[j.label] for j in self.judgements if j.skeleton}
        # The last entry answers for candidates that have no silhouette.
        kept = np.array([*map(self.keeps, self.judgements), False])
        return sighting.people[kept[owners(sighting.people, silhouettes)]]

    def keeps(self, judgement: Judgement) -> bool:
        """The weighted average of the two models' votes decides."""
        if (gait := judgement.gait) is None:
            return True
        swings = min(1.0, gait.swing_deg / self.walking_swing_deg)
        attracts = (gait.force_change > self.min_force_change) * np.interp(
            gait.force, (self.walking_force, self.riding_force), (1, 0)
        )
        return bool(self.skeleton_weight * swings + (1 - self.skeleton_weight) * attracts >= self.min_score)

    def draw(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Figures 7 to 9: skeletons, and outlines that are green if kept, red if rejected, blue if not judged."""
        sketch = Sketch(image)
        for judgement in self.judgements:
            colour = BLUE if judgement.gait is None else GREEN if self.keeps(judgement) else RED
            sketch.line(judgement.silhouette.contour_px, colour, closed=True)
            if skeleton := judgement.skeleton:
                for end in (skeleton.head, *skeleton.feet):
                    sketch.line([skeleton.centre, end], YELLOW)
            if gait := judgement.gait:
                sketch.text(f"F {gait.force:.2f}", judgement.silhouette.box[:2], colour)
        return {"verification": sketch.image}

    def _judged(self, silhouette: Silhouette, label: int, time_s: float, depth_gain: float) -> Judgement:
        skeleton = StarSkeleton.of(centre=silhouette.centre_px, contour=silhouette.contour_px)
        past = self._pasts.setdefault(label, deque())
        past.append(now := _Moment(time_s, halves_px(silhouette.particles_px), skeleton.angles_deg))
        while len(past) > _MIN_FRAMES and time_s - past[1].time_s >= self.window_s:
            past.popleft()
        if len(past) == 1:
            return Judgement(silhouette, label, skeleton)

        steps_s = np.diff([moment.time_s for moment in past])
        # A median, because the centres jump when a silhouette gains or loses a part.
        velocities_px = np.median(
            np.diff([moment.halves_px for moment in past], axis=0) / steps_s[:, None, None], axis=0
        )
        speeds = np.hypot(*(velocities_px * (1, depth_gain)).T) / silhouette.height_px
        distance_px = float(np.hypot(*np.subtract(*now.halves_px)))
        now.force = attraction_force(area_px=silhouette.area_px, distance_px=distance_px, speeds=speeds)
        if len(past) < _MIN_FRAMES or steps_s.sum() < self.window_s / 3:
            return Judgement(silhouette, label, skeleton)
        swing_deg = np.std([moment.angles_deg for moment in past], axis=0).mean()
        change = np.nansum(np.abs(np.diff([moment.force for moment in past]))) / steps_s.sum()
        return Judgement(silhouette, label, skeleton, Gait(swing_deg, now.force, change))
