import pytest

from crowdlab import People
from crowdlab.assembly import settings_from, stage_from
from crowdlab.records import Verdict


def episodes(score_at, fps):
    alarm = stage_from(settings_from(), "alarm")
    updates = [alarm.update(i / fps, Verdict(score_at(i / fps), "why"), People.nobody()) for i in range(20 * fps)]
    return list({event.start_s: event for events in updates for event in events}.values())


@pytest.mark.parametrize("fps", [2, 10, 60])
def test_a_dip_does_not_split_an_episode(fps):
    first, second = episodes(lambda t: 0.9 * (2 <= t < 4 or 4.5 <= t < 6 or 12 <= t < 14), fps)
    assert 2 < first.start_s <= 2.5
    assert 6 <= first.end_s < 8 < second.start_s
    assert (first.score, first.reason) == (0.9, "why")


@pytest.mark.parametrize("fps", [2, 10, 60])
def test_a_blip_raises_nothing(fps):
    assert episodes(lambda t: float(2 <= t < 2.1), fps) == []
