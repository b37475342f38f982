# @package _global_
detector:
  _target_: crowdlab.segmentation.detector.NetworkDetector
  min_score: 0.1
  working_scale:
    _target_: crowdlab.segmentation.working_scale.WorkingScale
    person_height_px: 64
    min_area_px: 110000
    max_area_px: 1300000
  patching:
    _target_: crowdlab.segmentation.patching.Patching
    min_change_levels: 16
    min_changed_cells: 6
    margin_cells: 1
    whole_pass_s: 3.0

pace:
  _target_: crowdlab.motion.pace.Pace
  max_gap_s: 0.105
  calm_gap_s: 0.3
  calm_people: 12
  jogging_speed: 0.85
  running_speed: 1.5
