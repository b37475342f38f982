# @package _global_
tracker:
  _target_: crowdlab.tracking.centroid_tracker.CentroidTracker
  non_assignment_cost_px: 20.0
  reliable_s: 0.82 # 8 frames at 9.8 fps
  young_s: 0.82
  min_visibility: 0.6
  memory_s: 2.0
  position_noise_px: 6.0
  agility_px_s: 50.0

smoother: null
