# @package _global_
matcher:
  _target_: crowdlab.matching.mean_surf.MeanSurfMatcher
  points: 150
  threshold: 0.988
  example_area_px: 40000
  frame_area_px: 307200
