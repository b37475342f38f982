"""Many commands as one: each is a job with a folder of its own, run by one of Hydra's launchers."""
