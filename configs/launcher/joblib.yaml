# @package _global_
hydra:
  launcher:
    n_jobs: -1 # one for each core
    batch_size: "1"

allowance:
  is_local: true
  jobs: ${hydra.launcher.n_jobs}
