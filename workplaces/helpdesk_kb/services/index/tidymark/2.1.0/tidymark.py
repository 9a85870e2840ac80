"""Tidy Markdown."""

tidy = str.strip
