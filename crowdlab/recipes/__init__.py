"""Whole trainings: from footage and labels to a scored model folder."""
