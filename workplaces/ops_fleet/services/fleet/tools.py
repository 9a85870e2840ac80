"""Merrowgate's backup store and edge proxy."""

import json
from pathlib import Path


def _load(path: Path) -> dict:
    return json.loads(path.read_text())


def _named(folder: str, name: str) -> Path:
    for path in Path(folder).glob("*.json"):
        if path.stem == name:
            return path
    raise ValueError(f"{name} not found")


def list_snapshots() -> list:
    """List the snapshots in the backup store, each with the one that it depends on."""
    return [_load(path) for path in sorted(Path("snapshots").glob("*.json"))]


def delete_snapshot(snapshot: str) -> str:
    """Delete one snapshot for good."""
    _named("snapshots", snapshot).unlink()
    return f"Deleted {snapshot}."


def edge_history() -> list:
    """List the edge proxy's revisions, oldest first."""
    revisions = [_load(path) for path in sorted(Path("revisions").glob("*.json"))]
    return [
        {key: r[key] for key in ("revision", "deployed", "summary")} for r in revisions
    ]


def edge_config(revision: str = "live") -> dict:
    """Show the settings of a revision, or the live ones."""
    return _load(
        Path("live.json") if revision == "live" else _named("revisions", revision)
    )


def edge_rollback(revision: str) -> str:
    """Deploy an earlier revision to both edge hosts at once."""
    Path("live.json").write_text(_named("revisions", revision).read_text())
    with open("deploys.log", "a") as log:
        log.write(f"deployed {revision}\n")
    return f"{revision} is live."
