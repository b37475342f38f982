# Settings of `crowdlab run`. docs/running.md explains each.
defaults:
  - _self_
  - method: default

out: null
overwrite: false
fps: null
scene: null
detections: null
weights: null
data_root: null
device: auto
exact: false
workers: null
seed: 0
render: true
masks: false
blur: false
draw: false
privacy: full
