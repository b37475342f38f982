"""Turns a stream of anomaly scores into episodes."""

from dataclasses import dataclass, replace

from crowdlab.records import Event, People, Verdict


@dataclass
class CrowdAlarm:
    raise_score: float
    raise_after_s: float
    clear_score: float
    clear_after_s: float

    def __post_init__(self) -> None:
        self._episode: Event | None = None
        self._since_s: float | None = None

    def update(self, time_s: float, verdict: Verdict, people: People) -> tuple[Event, ...]:
        """The episode going on, if any. Its place and reason are those of its start, and its score is its peak."""
        if self._episode:
            wants_change, delay_s = verdict.score < self.clear_score, self.clear_after_s
        else:
            wants_change, delay_s = verdict.score >= self.raise_score, self.raise_after_s
        if not wants_change:
            self._since_s = None
        elif self._since_s is None:
            self._since_s = time_s

        if self._since_s is not None and time_s - self._since_s >= delay_s:
            self._since_s = None
            self._episode = None if self._episode else _begin(time_s, verdict, people)
        if not self._episode:
            return ()
        self._episode = replace(self._episode, end_s=time_s, score=max(self._episode.score, verdict.score))
        return (self._episode,)


def _begin(time_s: float, verdict: Verdict, people: People) -> Event:
    x, y = people.feet_px.mean(axis=0).tolist() if len(people) else (None, None)
    return Event("crowd_anomaly", time_s, time_s, None, x, y, verdict.score, verdict.reason)
