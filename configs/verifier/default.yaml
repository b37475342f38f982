# @package _global_
verifier:
  _target_: crowdlab.silhouettes.verification.SilhouetteVerifier
  bodiless_share: 0.4
  motion_gain: 0.4
  min_score: 0.12
