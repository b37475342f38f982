"""File formats and the cache."""
