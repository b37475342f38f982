# How the jobs of a sweep are launched. docs/sweeps.md explains each setting.
defaults:
  - _self_
  - optional launcher: basic # our settings for the launcher that hydra/launcher= names
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

job: 0 # its place in the sweep, which is all that a launcher is told
gpus: null # for each job on a cluster; 1 with device=cuda
jobs_per_gpu: 1 # on this machine

# Each launcher's file fills these in from its own settings.
allowance:
  is_local: false
  jobs: null # at once, on this machine
  cores: null
  has_gpu: true # if the scheduler names one

hydra:
  output_subdir: null
  job: {name: crowdlab, chdir: false}
  sweep: {subdir: .}
