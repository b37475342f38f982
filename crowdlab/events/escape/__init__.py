"""The place that a crowd flees from (Xu et al. 2020)."""
