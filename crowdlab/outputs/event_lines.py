"""Prints each episode as a line of JSON when it starts, and again when it ends."""

import json
from dataclasses import asdict

from crowdlab.outputs.ongoing import Ongoing
from crowdlab.outputs.tables import anonymous, utc_at
from crowdlab.records import Event, Frame


class EventLines:
    def __init__(self, source_name: str, *, is_anonymous: bool) -> None:
        self._source_name, self._is_anonymous = source_name, is_anonymous
        self._ongoing = Ongoing()
        self._starts_utc: dict[tuple, str] = {}
        self._latest = Frame(0, 0.0, None)

    def add(self, frame: Frame, events: tuple[Event, ...]) -> None:
        begun, ended = self._ongoing.update(events)
        for event in ended:
            self._print("end", event, self._starts_utc.pop(event.identity), utc_at(event.end_s, self._latest))
        for event in begun:
            self._starts_utc[event.identity] = start_utc = utc_at(event.start_s, frame)
            self._print("start", event, start_utc, None)
        self._latest = frame

    def close(self) -> None:
        self.add(self._latest, ())

    def _print(self, phase: str, event: Event, start_utc: str, end_utc: str | None) -> None:
        facts = asdict(anonymous(event) if self._is_anonymous else event) | ({} if end_utc else {"end_s": None})
        facts = {key: round(value, 4) if isinstance(value, float) else value for key, value in facts.items()}
        line = {"phase": phase, **facts, "start_utc": start_utc, "end_utc": end_utc, "source": self._source_name}
        print(json.dumps(line, default=float), flush=True)
