# @package _global_
selector:
  _target_: crowdlab.selection.selectors.RandomSubset
  share: 0.5
