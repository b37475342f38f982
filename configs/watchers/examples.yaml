# @package _global_
examples: null

observer:
  _target_: crowdlab.motion.sampling.DistinctFrames
  interval_s: 0.2 # the paper keeps one frame in five, at 23 fps
  min_changed_share: 0.0005

descriptors: null
trails: null
watchers:
  examples:
    _target_: crowdlab.events.matches.ExampleMatches
    bridge_s: 2.0
