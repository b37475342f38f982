# @package _global_
observer:
  _target_: crowdlab.motion.sampling.SteadyFrames
  interval_s: 0.1

descriptors:
  _target_: crowdlab.descriptors.bank.DescriptorBank
  window_s: 0.65 # 20 frames at 30 fps
  pooling: mean
  members:
    chlac:
      _target_: crowdlab.descriptors.chlac.Chlac
      max_area_px: 76800
      min_difference: 10
      spacing_px: 4
