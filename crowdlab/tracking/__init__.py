"""Gives people identities over time."""
