# Settings of `crowdlab adapt`. docs/training.md explains each.
defaults:
  - method: default
  - _self_

out: null
overwrite: false
fps: null
scene: null
weights: null
device: auto
seed: 0
workers: null
teacher: facebook/detr-resnet-50
tiling: 2
frames: 60
held_out: 0.1
steps: 1200
minutes: 13
batch_size: null
learning_rate: null
