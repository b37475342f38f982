"""Boxes, matching and sampling, which several stages share."""
