"""Rules about one person at a time."""
