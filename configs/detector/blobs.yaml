# @package _global_
detector:
  _target_: crowdlab.segmentation.blobs.BlobDetector
  max_area_px: 110592
  memory_s: 60.0
  opening_px: 5
  closing_px: 13
  min_areas_px: [250, 450, 700]
