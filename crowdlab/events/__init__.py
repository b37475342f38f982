"""Turns scores into episodes."""
