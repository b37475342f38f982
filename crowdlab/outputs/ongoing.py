"""Results list the episodes going on. This tells which have begun, and which are over."""

from collections.abc import Iterable

from crowdlab.records import Event


class Ongoing:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = {event.identity: event for event in events}

    def update(self, events: Iterable[Event]) -> tuple[list[Event], list[Event]]:
        """Those begun, and those ended as they last were."""
        before, self.events = self.events, {event.identity: event for event in events}
        begun = [event for identity, event in self.events.items() if identity not in before]
        return begun, [event for identity, event in before.items() if identity not in self.events]
