# @package _global_
splitter:
  _target_: crowdlab.counting.clusters.ClusterSplitter
  min_share: 0.2
  slenderness: 3.0

counter:
  _target_: crowdlab.counting.clusters.ClusterCounter
