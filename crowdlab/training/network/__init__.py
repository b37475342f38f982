"""Data, targets and the loop that train the network."""
