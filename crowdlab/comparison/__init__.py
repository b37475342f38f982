"""A sweep's results as tables and plots, with confidence intervals."""
