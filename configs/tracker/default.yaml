# @package _global_
tracker:
  _target_: crowdlab.tracking.tracker.HungarianTracker
  start_score: 0.45
  sure_score: 0.6
  confirm_s: 0.2
  memory_s: 2.0
  position_noise: 0.04
  agility: 0.35
  swerve_surprise: 2.0
  size_noise: 0.12
  look_weight: 5.5
  max_cost: 10.0
  max_weak_cost: 5.5

smoother:
  _target_: crowdlab.tracking.smoothing.TrackSmoother
  min_seen_s: 0.5
  position_smoothing_s: 0.18
  size_smoothing_s: 0.4

# These take over when another detector gives the people: its scores run higher, and its weak boxes are mostly noise.
for_boxes:
  tracker:
    start_score: 0.6
    sure_score: 0.8
    memory_s: 1.5
    agility: 0.2
    size_noise: 0.08
    look_weight: 7.0
    max_cost: 12.0
    max_weak_cost: 1.0
  smoother:
    position_smoothing_s: 0.3
