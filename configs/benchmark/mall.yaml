# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.mall.load
    _partial_: true
  score:
    _target_: crowdlab.evaluation.points.score
    _partial_: true

protocol: standard
oracle: false
fitted: true
count_smoothing_s: 0.4
detector:
  working_scale: # 768x576, as in fitting
    min_area_px: 442368
    max_area_px: 442368
