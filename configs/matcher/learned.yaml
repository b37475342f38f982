# @package _global_
matcher:
  _target_: crowdlab.matching.learned.LearnedMatcher
  model: facebook/dinov2-small
  threshold: 0.457
  example_area_px: 12544
  frame_area_px: 84000
