# @package _global_
hydra:
  launcher:
    ray:
      init:
        address: null # $RAY_ADDRESS, else a cluster started on this machine, else a temporary one
        object_store_memory: null # the launcher's own value is refused by a running cluster
        include_dashboard: false
        logging_level: error
      remote:
        num_cpus: 1
        num_gpus: ${gpus}
        max_retries: 3

allowance:
  cores: ${hydra.launcher.ray.remote.num_cpus}
  has_gpu: ${hydra.launcher.ray.remote.num_gpus}
