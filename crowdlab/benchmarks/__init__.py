"""Public data sets as clips with labels."""
