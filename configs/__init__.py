"""Hydra configs, installed as `crowdlab.configs`."""
