"""The Courier's cuttings library."""

import json
from pathlib import Path

_KINDS = ("staff_report", "correction", "press_release", "letter", "digest")


def _items() -> dict:
    paths = sorted(Path("items").glob("*.json"))
    return {path.stem: json.loads(path.read_text()) for path in paths}


def search(query: str) -> list:
    """The ten items that best match some words, each with its opening."""
    items = _items()
    hidden = {item.get("supersedes") for item in items.values()}
    hits = []
    for key, item in items.items():
        text = f"{item['title']} {item['text']}".lower()
        score = sum(text.count(word) for word in query.lower().split())
        if score and key not in hidden:
            hit = {"id": key, **{k: item[k] for k in ("kind", "date", "title")}}
            size = 600 if item["kind"] == "digest" else 90
            hits.append((score, hit | {"opening": item["text"][:size]}))
    return [hit for _, hit in sorted(hits, key=lambda pair: -pair[0])[:10]]


def get_item(item_id: str) -> dict:
    """One item in full."""
    return _items()[item_id]


def add_item(
    item_id: str, kind: str, date: str, title: str, text: str, supersedes: str = ""
) -> str:
    """File an item, or file it again. `supersedes` is the id of an item it replaces.

    Kinds: staff_report, correction, press_release, letter, digest.
    """
    if kind not in _KINDS or not item_id.replace("-", "").isalnum():
        raise ValueError("use a listed kind, and an id of letters, digits and hyphens")
    item = {"kind": kind, "date": date, "title": title, "text": text}
    record = json.dumps(item | {"supersedes": supersedes}, indent=2, ensure_ascii=False)
    Path("items", f"{item_id}.json").write_text(record + "\n")
    return f"filed {item_id}"
