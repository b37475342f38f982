# @package _global_
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load:
    _target_: crowdlab.benchmarks.mot.load
    _partial_: true
    sequences: ${sequences}
  score:
    _target_: crowdlab.evaluation.sequences.score
    _partial_: true

protocol: whole
sequences: [PETS09-S2L1, TUD-Stadtmitte]
public_detections: null
