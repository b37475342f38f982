# @package _global_
observer:
  _target_: crowdlab.motion.acceleration.AccelerationObserver
  interval_s: 0.1
  max_area_px: 76800
  quick_s: 0.25
  slow_s: 1.0
  threshold: 0.06

descriptors:
  _target_: crowdlab.descriptors.bank.DescriptorBank
  window_s: 0.25
  members:
    acceleration: {_target_: crowdlab.descriptors.acceleration.AcceleratingShare}
