"""Finds people in a frame."""
