"""Split a question into words."""

split = str.split
