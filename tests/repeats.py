"""Spares the tests from repeating two pure functions that take much of their time: drawing a clip, and the network."""

import hashlib
from copy import deepcopy
from dataclasses import replace
from weakref import WeakKeyDictionary

from crowdlab import SimulatedClip
from crowdlab.segmentation.compiled import CompiledNetwork

_MOST_CLIP_PX, _MOST_CLIPS = 100 * 480 * 360, 12

_clips, _passes = {}, WeakKeyDictionary()


def spare(patch):
    patch.setattr(SimulatedClip, "with_truth", _with_truth)
    patch.setattr(CompiledNetwork, "maps_and_context", _maps_and_context)


def _with_truth(clip, draw=SimulatedClip.with_truth):
    camera, drawn = clip.scenario.camera, []
    if clip.scenario.actors or clip.expected_frames * camera.width_px * camera.height_px > _MOST_CLIP_PX:
        yield from draw(clip)
        return
    for frame, truth in _clips.pop(clip.scenario, None) or draw(clip):
        drawn.append((frame, truth))
        yield replace(frame, image=frame.image.copy()), deepcopy(truth)
    _clips[clip.scenario] = drawn
    for oldest in list(_clips)[:-_MOST_CLIPS]:
        _clips.pop(oldest, None)


def _maps_and_context(network, picture, compute=CompiledNetwork.maps_and_context):
    known, key = _passes.setdefault(network._models, {}), (picture.shape, hashlib.sha256(picture.tobytes()).digest())
    if key not in known:
        known[key] = compute(network, picture)
    return deepcopy(known[key])
