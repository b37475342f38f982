"""How much of what moves is speeding up."""

from typing import Any, ClassVar

from crowdlab.records import Features


class AcceleratingShare:
    meanings: ClassVar = {"acceleration.share": "the share of what moves that is speeding up"}

    def describe(self, view: Any) -> Features:
        return {"acceleration.share": view.share}
