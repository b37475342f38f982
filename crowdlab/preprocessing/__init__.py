"""Prepares frames for the network."""
