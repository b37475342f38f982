# @package _global_
verifier:
  _target_: crowdlab.silhouettes.gait.GaitVerifier
  window_s: 1.0
  walking_swing_deg: 8.0
  min_force_change: 0.0001
  walking_force: 0.3
  riding_force: 0.55
  skeleton_weight: 0.3
  min_score: 0.5
