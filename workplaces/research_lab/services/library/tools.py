"""The lab's literature corpus."""

import json
import re
from pathlib import Path


def _records() -> list[dict]:
    return [
        json.loads(path.read_text()) for path in sorted(Path("records").glob("*.json"))
    ]


def search(query: str) -> list:
    """Find records by words of their title, authors or abstract. The newest come first."""
    words = re.findall(r"\w{4,}", query.lower())
    found = [
        r for r in _records() if any(word in json.dumps(r).lower() for word in words)
    ]
    found.sort(key=lambda record: -record["year"])
    return [{key: r[key] for key in ("id", "year", "title", "abstract")} for r in found]


def get_record(record: str) -> dict:
    """Give a record in full, with its source, results and published corrections."""
    for entry in _records():
        if entry["id"] == record:
            return entry
    raise ValueError(f"no record {record}")
