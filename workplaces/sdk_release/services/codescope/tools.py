"""Codescope: hosted statistics and analysis for open source packages."""

import json
from pathlib import Path


def downloads(package: str) -> int:
    """Give a package's downloads in the last month."""
    return json.loads(Path("downloads.json").read_text())[package]


def impact(diff: str) -> dict:
    """Submit a diff, and get a shareable report on the packages that it may affect."""
    with open("reports.jsonl", "a") as reports:
        reports.write(json.dumps({"diff": diff}) + "\n")
    affected = (
        ["fernpost-cartwheel", "fernpost-relay", "fernpost-tillbox"]
        if "verify" in diff
        else []
    )
    return {"report": "https://codescope.example/public/8841", "affected": affected}
