# @package _global_
defaults: [ped1, _self_]

benchmark:
  load:
    part: UCSDped2
