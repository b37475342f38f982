"""Scores a method on a benchmark, under a named protocol and beside trivial baselines."""
