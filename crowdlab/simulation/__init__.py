"""Synthetic crowds with exact ground truth."""
