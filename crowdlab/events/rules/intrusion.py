"""Entering a restricted zone. Whoever is first seen inside it, and not at the picture's edge, is staff."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign
from crowdlab.events.site.visits import Visitor
from crowdlab.events.trail import FEET, HEIGHT, TIME
from crowdlab.geometry.footing import Footing
from crowdlab.scene import Scene

_OPENING_S = 1.0
"""Whoever is at the edge of the picture this early may have been there all along."""


@dataclass
class Intrusion(Rule):
    kind = "intrusion"
    scene: Scene

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        if not memory:
            memory |= {zone.name: Visitor(zone) for zone in self.scene.zones if zone.restricted}
            for visitor in memory.values():
                visitor.was_outside = past[-1, TIME] > _OPENING_S and footing.is_at_edge(
                    past[-1, FEET], past[-1, HEIGHT]
                )
        signs = []
        for name, visitor in memory.items():
            visitor.is_visiting(past)
            if visitor.entry is not None and visitor.was_outside:
                signs.append(Sign(1.0, f"entered the restricted zone {name}", visitor.entry, name))
        return signs
