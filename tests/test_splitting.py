from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from crowdlab.benchmarks.clips import ABNORMAL, UNLABELLED, LabelledClip
from crowdlab.labels.clips import Clip
from crowdlab.training.splitting import split_clips, split_frames
from crowdlab.video.source import Clock


def clip_named(name):
    clip = Clip(name, Path(name), [], None)
    clip.source = Clock(name, 1000, 10)
    return clip


@given(st.lists(st.sets(st.integers(1, 1000), min_size=1, max_size=60), min_size=1, max_size=6))
def test_held_out_frames_are_whole_clips_or_come_after_all_fitted_ones(frames):
    labelled = {clip_named(str(index)): sorted(numbers) for index, numbers in enumerate([{1, 9}, *frames])}
    fit, held, _ = split_frames(labelled, 0.2)
    assert any(fit.values()) and any(held.values())
    assert all(max(fit.get(clip, [0])) < min(numbers) for clip, numbers in held.items())


def test_a_gap_parts_fitted_frames_from_held_out_ones():
    fit, held, words = split_frames({clip_named("a"): list(range(1, 501))}, 0.2)
    assert ([max(n) for n in fit.values()], [min(n) for n in held.values()]) == ([380], [401])
    assert words == "Held out by time: a from frame 401"


def test_several_clips_are_held_out_whole():
    fit, held, _ = split_frames({clip_named(name): [1, 2, 3] for name in "abcde"}, 0.2)
    assert ([clip.name for clip in fit], [clip.name for clip in held]) == (list("abcd"), ["e"])


@given(st.lists(st.sets(st.integers(1, 18), max_size=4), min_size=1, max_size=5))
def test_no_frame_or_episode_is_in_both_parts_and_some_episode_is_fitted(episodes):
    clips = [
        LabelledClip(str(index), "", None, np.isin(np.arange(20), list(own)).repeat(50).astype(int), 10)
        for index, own in enumerate(episodes)
    ]
    fit, held, _ = split_clips(clips, 0.2)
    assert any(ABNORMAL in clip.labels for clip in fit) == any(episodes)
    for first, second in ((a, b) for a in fit for b in held if a.name == b.name):
        assert not ((first.labels != UNLABELLED) & (second.labels != UNLABELLED)).any()
        both = np.r_[(first.labels == ABNORMAL) * 1 + (second.labels == ABNORMAL) * 2]
        assert not (both[1:] + both[:-1] == 3).any()
