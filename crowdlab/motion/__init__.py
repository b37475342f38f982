"""Optical flow and foreground; the observers, which give descriptors their view; and the pace."""
