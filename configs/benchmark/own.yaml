# @package _global_
# What `data=PATH` stands for. docs/labels.md explains each setting.
benchmark:
  _target_: crowdlab.evaluation.running.Benchmark
  load: null
  score:
    _target_: crowdlab.evaluation.own_data.score
    _partial_: true

protocol: own-labels
data: null
fps: null
scene: null
class_map: null
points: null
empty_frames: false
false_alarms_per_hour: null
