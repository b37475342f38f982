"""Compares frames with example pictures of an unusual thing."""
