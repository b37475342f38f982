# @package _global_
defaults: [default, _self_]

detector:
  _target_: crowdlab.segmentation.semantic.SilhouetteDetector
  patching: null

pace: null
