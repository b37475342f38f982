"""The files that a run writes, and what all commands' folders and printing share."""
