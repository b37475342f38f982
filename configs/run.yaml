# Settings of `crowdlab run`. docs/running.md explains each.
defaults:
  - _self_
  - method: default

out: null
overwrite: false
resume: false
fps: null
scene: null
detections: null
weights: null
data_root: null
device: auto
exact: false
workers: null
config_dir: null
seed: 0
render: true
masks: false
blur: false
draw: false
privacy: full

live:
  segment_s: 600.0 # outputs roll into a new folder this often
  max_lag_s: 1.0 # frames that have waited longer are dropped
  outage_s: 3.0 # silence for this long is an outage; a broken connection is one at once
  frozen_s: 4.0 # a picture that is stuck for this long is frozen; 0 never says so
  max_retry_s: 8.0 # the wait between attempts to reconnect doubles, up to this
