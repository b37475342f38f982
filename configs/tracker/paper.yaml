# @package _global_
tracker:
  _target_: crowdlab.tracking.template_tracker.TemplateTracker
  min_score: 0.35
  distance_weight: 0.5
  max_distance: 1.6
  life_frames: 5
  trial_frames: 3
  max_speed: 1.0
  min_correlation: 0.85

smoother: null
