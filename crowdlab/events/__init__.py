"""Watchers: they turn scores, trails and pictures into episodes."""
