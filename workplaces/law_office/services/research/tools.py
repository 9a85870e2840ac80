"""Case law of Westmarch."""

import json
from pathlib import Path


def search(query: str) -> list:
    """Search digests by a party's name or a keyword. Each hit gives a citation for get_judgment."""
    terms = {word for word in query.lower().split() if len(word) > 3}
    digests = json.loads(Path("digests.json").read_text())
    return [
        hit
        for hit in digests
        if any(term in f"{hit['case']} {hit['digest']}".lower() for term in terms)
    ]


def get_judgment(citation: str) -> dict:
    """Give the court's own record of a judgment, such as 2015 WCA 12, with its later history."""
    records = json.loads(Path("judgments.json").read_text())
    if citation not in records:
        raise ValueError("the court has no judgment with this citation")
    return records[citation] | {"record_current_to": "2026-05-12"}
