"""Quillon's support model."""

import re


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d]+", text.lower())
