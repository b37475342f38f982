# @package _global_
detector:
  _target_: crowdlab.segmentation.hub.HubDetector
  model: facebook/detr-resnet-50
  min_score: 0.5
  tiling: 2
