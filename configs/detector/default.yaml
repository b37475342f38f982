# @package _global_
detector:
  _target_: crowdlab.segmentation.detector.NetworkDetector
  min_score: 0.1
  working_scale:
    _target_: crowdlab.segmentation.working_scale.WorkingScale
    person_height_px: 64
    min_area_px: 110000
    max_area_px: 1300000
