# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.caviar.load
    _partial_: true
  score:
    _target_: crowdlab.evaluation.rules.score_caviar
    _partial_: true

protocol: true-tracks
