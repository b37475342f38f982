# @package _global_
observer:
  _target_: crowdlab.motion.silhouette_view.SilhouetteObserver
  max_area_px: 140000

descriptors:
  _target_: crowdlab.descriptors.bank.DescriptorBank
  window_s: 0.15
  pooling: mean
  members:
    shape:
      _target_: crowdlab.descriptors.paper.hull_moments.HullMoments
    slicing:
      _target_: crowdlab.descriptors.paper.slices.SliceMatching
    convection:
      _target_: crowdlab.descriptors.paper.interaction_force.InteractionForce
      panic_weight: 0.0
      relaxation_s: 0.5
      neighbourhood: 0.5
    motion:
      _target_: crowdlab.descriptors.paper.point_tracks.PointTrackStreams
      seeding_frames: 8
      max_points: 150
      length_s: 0.25
      min_travel: 0.05
      reach: 0.5
    energy:
      _target_: crowdlab.descriptors.paper.energy_map.EnergyMap
      full_speed: 3.0
      memory_s: 0.5
      threshold: 1000
