# @package _global_
detector:
  _target_: crowdlab.segmentation.blobs.BlobDetector
  max_area_px: 110592
  memory_s: 60.0
  darkest_shadow: 0.7
  opening_px: 5
  closing_px: 9
  min_areas_px: [150, 250, 400]
