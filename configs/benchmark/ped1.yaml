# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.ped.load
    _partial_: true
    part: UCSDped1
  score:
    _target_: crowdlab.evaluation.one_class.score
    _partial_: true

protocol: standard
without: null
novelty:
  _target_: crowdlab.classifiers.novelty.NoveltyScorer
  neighbours: 50
