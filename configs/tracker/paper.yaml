# @package _global_
tracker:
  _target_: crowdlab.tracking.template_tracker.TemplateTracker
  min_score: 0.35
  distance_weight: 0.5
  max_distance: 0.8
  life_frames: 5
  trial_frames: 3
  max_speed: 1.5
  min_correlation: 0.7

smoother: null
