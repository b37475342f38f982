# @package _global_
# Short simulated panics, for trying things out without data. A data set of your own can start from this file.
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.simulated.load
    _partial_: true
  score:
    _target_: crowdlab.evaluation.folds.score
    _partial_: true
    protocols: [leave-one-scene-out, leave-one-clip-out, leaky-frames]

protocol: leave-one-scene-out
without: null
