# @package _global_
# What a data set of labelled clips starts from. docs/extending.md has an example.
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: ???
    _partial_: true
  score:
    _target_: crowdlab.evaluation.folds.score
    _partial_: true
    protocols: [leave-one-scene-out, leave-one-clip-out, leaky-frames]

protocol: leave-one-scene-out
without: null
