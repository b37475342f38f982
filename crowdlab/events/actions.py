"""The time-ordered list of detected actions, and its search for suspicious sequences (Imanishi et al. 2012)."""

from collections import Counter, deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crowdlab.errors import InputError, suggestion
from crowdlab.records import Event, Findings, Mark, Moment, Table

_SHOWN_ACTIONS = 4


@dataclass
class ActionList:
    names: list[str]
    """Of the actions that the model knows."""
    min_action_s: float
    """An action, or a pause, must last this long to count."""
    suspicious: Any
    """Sequences of names. Other actions may come between theirs."""
    within_s: float
    """From the end of a sequence's first action to the start of its last."""

    def __post_init__(self) -> None:
        self._sequences = _checked(self.suspicious, self.names)
        self._list: deque[Event] = deque()
        self._current: Event | None = None
        self._candidate: tuple[str | None, float] = None, 0.0
        self._searched_from_s = dict.fromkeys(self._sequences, -np.inf)
        self._counts: Counter[str] = Counter()

    def watch(self, moment: Moment) -> Findings:
        time_s, action, found = moment.frame.time_s, moment.verdict.action, []
        if action != self._candidate[0]:
            self._candidate = action, time_s
        if self._current and action == self._current.subject:
            self._current = self._list[-1] = replace(self._current, end_s=time_s)
        elif time_s - (since_s := self._candidate[1]) >= self.min_action_s - 1e-3:
            self._current = None
            if action is not None:
                self._current = Event("action", since_s, time_s, None, None, None, 1.0, f"doing {action}", action)
                self._list.append(self._current)
                self._counts[action] += 1
                while self._list[0].end_s < since_s - self.within_s:
                    self._list.popleft()
                found = [event for sequence in self._sequences if (event := self._search(sequence))]
        latest = [event.subject for event in self._list][-_SHOWN_ACTIONS:]
        is_alert = any(time_s - then_s < 2 + self.min_action_s for then_s in self._searched_from_s.values())
        marks = (Mark(np.zeros((1, 2)), " > ".join(latest), is_alert),) * bool(latest)
        return Findings((*filter(None, [self._current]), *found), marks=marks)

    def summary(self) -> dict[str, Table]:
        return {"actions": [{"action": name, "times": self._counts[name]} for name in self.names]}

    def recall(self, tables: dict[str, Table]) -> None:
        self._counts = Counter({row["action"]: row["times"] for row in tables.get("actions", ())})

    def _search(self, sequence: tuple[str, ...]) -> Event | None:
        """Backward from the newest action, which must end the sequence. No action serves the same sequence twice."""
        *earlier, newest = (event for event in self._list if event.start_s > self._searched_from_s[sequence])
        backward = reversed(earlier)
        steps = [newest, *(next((e for e in backward if e.subject == name), None) for name in sequence[-2::-1])]
        if newest.subject != sequence[-1] or not all(steps) or not (first := steps[-1]):
            return None
        self._searched_from_s[sequence] = newest.start_s
        words = ", then ".join(sequence)
        return Event("suspicious_sequence", first.start_s, newest.end_s, None, None, None, 1.0, f"did {words}", words)


def _checked(sequences: Any, names: list[str]) -> list[tuple[str, ...]]:
    if isinstance(sequences, list) and sequences and not any(isinstance(item, list) for item in sequences):
        sequences = [sequences]
    if not isinstance(sequences, list) or not all(isinstance(item, list) and item for item in sequences):
        raise InputError("suspicious must be lists of actions, as in suspicious=[[bend,run],[wave,jump,run]].")
    known = {name.lower(): name for name in names}
    for word in (str(word) for sequence in sequences for word in sequence if str(word).lower() not in known):
        advice = suggestion(word, names, f"it knows {', '.join(names)}.")
        raise InputError(f"suspicious names '{word}', which is no action of the model; {advice}")
    return list(dict.fromkeys(tuple(known[str(word).lower()] for word in sequence) for sequence in sequences))
