# @package _global_
splitter:
  _target_: crowdlab.counting.clusters.ClusterSplitter
  min_share: 0.3
  slenderness: 2.5

counter:
  _target_: crowdlab.counting.clusters.ClusterCounter
