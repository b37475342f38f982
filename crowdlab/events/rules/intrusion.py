"""Entering a restricted zone. Whoever is first seen inside it belongs there, as staff do behind a desk."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdlab.events.rules.rule import Rule, Sign
from crowdlab.events.site.visits import Visitor
from crowdlab.geometry.footing import Footing
from crowdlab.scene import Scene


@dataclass
class Intrusion(Rule):
    kind = "intrusion"
    scene: Scene

    def signs(self, past: np.ndarray, memory: dict[str, Any], footing: Footing) -> list[Sign]:
        if not memory:
            memory |= {zone.name: Visitor(zone) for zone in self.scene.zones if zone.restricted}
        signs = []
        for name, visitor in memory.items():
            visitor.is_visiting(past[-1])
            if visitor.entry is not None and visitor.was_outside:
                signs.append(Sign(1.0, f"entered the restricted zone {name}", visitor.entry, name))
        return signs
