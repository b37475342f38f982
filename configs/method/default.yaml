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

tracker:
  _target_: crowdlab.tracking.tracker.HungarianTracker

smoother:
  _target_: crowdlab.tracking.smoothing.TrackSmoother

counter:
  _target_: crowdlab.counting.counter.FusedCounter

observer:
  _target_: crowdlab.motion.observer.MotionObserver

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
