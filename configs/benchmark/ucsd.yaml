# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.ucsd.load
    _partial_: true
  score:
    _target_: crowdlab.evaluation.points.score
    _partial_: true

protocol: standard
oracle: false
fitted: true
count_smoothing_s: 0.4
detector:
  working_scale: # 832x544, as in fitting
    min_area_px: 452608
    max_area_px: 452608
