# Settings of `crowdlab reproduce`. docs/benchmarks.md explains each.
out: null
data_root: null
device: auto
workers: null
tables: [3, 4, 5, 6, 7, 8, 9, 10, 18, 20]
seeds: [0, 1, 2]
ablations: true
