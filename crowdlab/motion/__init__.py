"""Optical flow and foreground, which several stages share."""
