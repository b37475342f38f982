# Settings of `crowdlab eval`. Each benchmark adds some of its own. docs/benchmarks.md explains them.
defaults:
  - _self_
  - method: default
  - benchmark: ???

out: null
overwrite: false
data_root: null
weights: null
device: auto
exact: true
seed: 0
split: test
workers: null
cache: true
config_dir: null
export_features: false
