# @package _global_
# Short simulated panics, for trying things out without data.
defaults: [clips, _self_]

benchmark:
  load:
    _target_: crowdlab.benchmarks.simulated.load

detector:
  working_scale: # 416x320: these clips are too short to repay a survey
    min_area_px: 133120
    max_area_px: 133120
