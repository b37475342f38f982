"""Fits the network and the anomaly model."""
