# @package _global_
# The best that we can make. Each class documents its own settings.

detector:
  _target_: crowdlab.segmentation.detector.NetworkDetector
  min_score: 0.1
  working_scale:
    _target_: crowdlab.segmentation.working_scale.WorkingScale
    person_height_px: 64
    min_area_px: 110000
    max_area_px: 1300000

verifier:
  _target_: crowdlab.silhouettes.verification.SilhouetteVerifier
  bodiless_share: 0.4
  motion_gain: 0.4
  min_score: 0.12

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

counter:
  _target_: crowdlab.counting.counter.FusedCounter
  sparse_people: 7
  crowded_people: 17

observer:
  _target_: crowdlab.motion.observer.MotionObserver
  interval_s: 0.1
  person_height_px: 36.0
  max_area_px: 172800
  max_flow_gap_s: 0.25

descriptors:
  _target_: crowdlab.descriptors.bank.DescriptorBank
  window_s: 0.25
  members:
    shape: {_target_: crowdlab.descriptors.shape_deformation.ShapeDeformation}
    slicing: {_target_: crowdlab.descriptors.silhouette_slicing.SilhouetteSlicing}
    convection: {_target_: crowdlab.descriptors.particle_convection.ParticleConvection}
    motion: {_target_: crowdlab.descriptors.dominant_motion.DominantMotion}
    energy: {_target_: crowdlab.descriptors.energy.Energy}

anomaly:
  _target_: crowdlab.classifiers.anomaly_model.AnomalyModel.load

alarm:
  _target_: crowdlab.events.crowd_alarm.CrowdAlarm
  raise_score: 0.4
  raise_after_s: 0.09
  clear_score: 0.2
  clear_after_s: 1.5
