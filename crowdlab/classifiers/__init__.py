"""Scores descriptor rows."""
