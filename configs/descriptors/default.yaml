# @package _global_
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
    crowding: {_target_: crowdlab.descriptors.crowding.Crowding}
    movers: # a model of normal footage alone turns these on
      _target_: crowdlab.descriptors.movers.Movers
      bands: 0
      memory_s: 0.25
  past:
    _target_: crowdlab.descriptors.past.Past
    fading_s: 3.0
    lasting_s: 5.0
