"""Gets data sets from their publishers. Nothing else in crowdlab opens a connection."""
