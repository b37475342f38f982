"""One person's comings and goings in one zone. Hovering at its edge is one visit."""

import numpy as np

from crowdlab.events.trail import FEET, HEIGHT, TIME
from crowdlab.scene import Zone

_ENTERING_DEPTH, _LEAVING_DISTANCE = 0.15, 0.3
"""In body heights."""
_SETTLING_S = 2.0
"""Someone nearer to the edge than that is on the side where they have been for this long."""


class Visitor:
    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self._crossing: np.ndarray | None = None
        """The first of the latest samples that all lie across the edge."""
        self.entry: np.ndarray | None = None
        """The first sample of the visit going on."""
        self.was_outside = False

    def is_visiting(self, past: np.ndarray) -> bool:
        """Takes the samples up to the next. True if that one lies in the zone, during a visit."""
        sample = past[-1] if self.entry is not None else self._deepest(past[-2:])
        depth_px, is_in = self._zone.depth_px(sample[FEET]), self.entry is not None
        entering_px = min(_ENTERING_DEPTH * sample[HEIGHT], self._zone.girth_px / 2)
        self.was_outside |= not is_in and depth_px < -entering_px
        if (depth_px >= 0) == is_in:
            self._crossing = None
            return is_in
        self._crossing = sample if self._crossing is None else self._crossing
        is_clear = -depth_px > _LEAVING_DISTANCE * sample[HEIGHT] if is_in else depth_px > entering_px
        if is_clear or sample[TIME] - self._crossing[TIME] >= _SETTLING_S:
            self.entry, self._crossing = None if is_in else self._crossing, None
            return not is_in
        return False

    def _deepest(self, step: np.ndarray) -> np.ndarray:
        """The end of a step, unless a long step passes through a narrow zone."""
        length_px = np.hypot(*(step[-1, FEET] - step[0, FEET]))
        if length_px < self._zone.girth_px or self._zone.depth_px(step[-1, FEET]) < -length_px:
            return step[-1]
        between = np.linspace(step[-1], step[0], 8, endpoint=False)
        deepest = max(between, key=lambda sample: self._zone.depth_px(sample[FEET]))
        return deepest if self._zone.depth_px(deepest[FEET]) >= 0 else step[-1]
