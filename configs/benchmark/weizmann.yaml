# @package _global_
# Ten actions by CHLAC. A method that follows people is scored on runs against walks.
defaults:
  - override /method: chlac

benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.weizmann.load
    _partial_: true
    fps: ${fps}
  score:
    _target_: crowdlab.evaluation.rules.score_weizmann
    _partial_: true

protocol: null
fps: 25 # at which its walkers take a usual two steps a second
oracle: true
mirror: true # an action has the same name in either direction
