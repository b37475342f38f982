"""A module or a few for each command, and their help."""
