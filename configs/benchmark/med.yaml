# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.med.load
    _partial_: true
    classes: ${classes}
  score:
    _target_: crowdlab.evaluation.folds.score
    _partial_: true
    protocols: [five-fold, leaky-frames]

protocol: five-fold
classes: binary
without: null
