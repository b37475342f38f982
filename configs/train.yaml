# Settings of `crowdlab train`. docs/training.md explains each.
defaults:
  - method: default
  - benchmark: ???
  - _self_

out: null
overwrite: false
data_root: null
weights: null
fitted: false
start: network
encoder: tu-mobilenetv3_large_100.ra_in1k
device: auto
seed: 0
workers: null
cache: true
config_dir: null
check_only: false
held_out: 0.2
max_frames: 800
person_height_px: null
steps: null
minutes: 30
batch_size: null
learning_rate: null
