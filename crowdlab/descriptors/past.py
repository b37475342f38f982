"""Columns that remember others. A panic goes on after its first jolt, and a fight shows only over seconds."""

from collections.abc import Mapping

from crowdlab.descriptors.history import FadingPeak, Window
from crowdlab.records import Features

_JOLTS = (
    *("energy.mean", "energy.surge", "energy.startle"),
    *("convection.force", "convection.speeding_up", "crowding.speed_spread"),
)
_STATES = (
    *("convection.force", "slicing.top_change", "shape.spreading"),
    *("crowding.turnover", "crowding.jostle", "crowding.widest"),
)


class Past:
    """The memories are short, and the longer is a median, so that only a clip's first seconds differ from the rest."""

    def __init__(self, fading_s: float, lasting_s: float) -> None:
        self._peaks = {name: FadingPeak(fading_s) for name in _JOLTS}
        self._window = Window(lasting_s)

    def meanings_of(self, meanings: Mapping[str, str]) -> dict[str, str]:
        peaks = {_named(name, "peak"): f"the recent peak of {meanings[name]}" for name in _JOLTS if name in meanings}
        return peaks | {_named(n, "level"): f"the lasting level of {meanings[n]}" for n in _STATES if n in meanings}

    def describe(self, time_s: float, latest: Features, row: Features) -> Features:
        """Peaks are of the `latest` values, before pooling into the `row` has delayed them."""
        peaks = {_named(n, "peak"): peak.update(time_s, latest[n]) for n, peak in self._peaks.items() if n in row}
        return peaks | self._window.pooled(time_s, {_named(n, "level"): row[n] for n in _STATES if n in row})


def _named(column: str, kind: str) -> str:
    return f"{column.replace('.', '.past.')}_{kind}"
