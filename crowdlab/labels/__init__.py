"""Reads users' own labels, in whatever formats they come, and checks them against their footage."""
