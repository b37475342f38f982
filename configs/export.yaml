# Settings of `crowdlab export`. docs/training.md explains each.
out: null
overwrite: false
weights: null
