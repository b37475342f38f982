# @package _global_
# For trying submitit without Slurm. Its executor starts every job at once, so jobs wait here for their turn.
hydra:
  launcher:
    timeout_min: 10080
    cpus_per_task: 1

allowance:
  is_local: true
  cores: ${hydra.launcher.cpus_per_task}
