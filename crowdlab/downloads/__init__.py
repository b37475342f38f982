"""Gets data sets from their publishers."""
