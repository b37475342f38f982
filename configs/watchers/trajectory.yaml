# @package _global_
# In the paper's order, since a person gets only the first label that applies.
defaults: [site, _self_]

trails:
  memory_s: 2.0
  rejoin_distance: 0.0

watchers:
  intrusion: {_target_: crowdlab.events.rules.pixel_rules.AreaEntry}
  running:
    _target_: crowdlab.events.rules.pixel_rules.PixelSpeed
    min_speed_px_s: 150.0
    steps: 10
  loitering:
    _target_: crowdlab.events.rules.pixel_rules.AngleVariance
    min_age_s: 30.0
    max_age_s: 60.0
    max_variance_deg2: 35.0
    reference_px: [0, 0]
  squatting:
    _target_: crowdlab.events.rules.pixel_rules.ShrinkingBlob
    points: 5
    max_x_deviation_px: 5.0
    min_y_deviation_px: 3.5
