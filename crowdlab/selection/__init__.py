"""Chooses descriptor columns."""
