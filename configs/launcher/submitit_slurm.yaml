# @package _global_
hydra:
  launcher:
    timeout_min: 120
    cpus_per_task: 4
    gpus_per_node: ${gpus}
    mem_gb: 16
    max_num_timeout: 2 # a job that runs out of time is queued again, and goes on from its checkpoint or the cache

allowance:
  cores: ${hydra.launcher.cpus_per_task}
