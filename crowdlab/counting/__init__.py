"""Estimates how many people are in view."""
