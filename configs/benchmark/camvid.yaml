# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.camvid.load
    _partial_: true
  score:
    _target_: crowdlab.evaluation.pixels.score
    _partial_: true

protocol: standard
fitted: true
detector:
  working_scale: # 480x360, as in fitting
    min_area_px: 172800
    max_area_px: 172800
