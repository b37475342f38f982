# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.umn.load
    _partial_: true
    labels: ${labels}
  score:
    _target_: crowdlab.evaluation.folds.score
    _partial_: true
    protocols: [leave-one-clip-out, leave-one-scene-out, leaky-frames]

protocol: leave-one-clip-out
labels: navaca
without: null
