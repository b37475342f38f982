"""Decides which candidates are people."""
