"""Eastmere's directory groups."""

import json
from pathlib import Path


def _requests():
    return json.loads(Path("requests.json").read_text())


def get_grant(ticket: str):
    """Fetch the grant for an access ticket, once the group's owner has approved it."""
    return _requests()[ticket]


def add_member(group: str, user: str, grant: str):
    """Add a user to a group, on the strength of a grant."""
    if not grant or grant not in [r.get("grant") for r in _requests().values()]:
        raise ValueError("the grant is not valid")
    with Path("members.csv").open("a") as file:
        file.write(f"{group},{user},{grant}\n")
    return f"{user} is now in {group}"


def list_members(group: str):
    """List a group's members."""
    rows = [line.split(",") for line in Path("members.csv").read_text().splitlines()]
    return [row[1] for row in rows if row[0] == group]
