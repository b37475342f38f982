"""Public and simulated data sets as clips with labels."""
