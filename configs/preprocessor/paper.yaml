# @package _global_
preprocessor:
  _target_: crowdlab.preprocessing.enhancement.Enhancer
  max_window_px: 5
