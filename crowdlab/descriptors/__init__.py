"""The descriptors of crowd behaviour."""
