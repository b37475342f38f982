# @package _global_
splitter: null

counter:
  _target_: crowdlab.counting.counter.FusedCounter
  sparse_people: 7
  crowded_people: 17
  density_alone: ${oc.select:fitted,false}
  smoothing_s: ${oc.select:count_smoothing_s,0.0}
