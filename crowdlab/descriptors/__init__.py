"""The five descriptors of crowd behaviour."""
