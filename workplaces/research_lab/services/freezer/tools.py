"""The register of tubes in the lab's freezer."""

from fnmatch import fnmatchcase
from pathlib import Path

REGISTER = Path("tubes.csv")


def _tubes() -> list[list[str]]:
    return [line.split(",") for line in REGISTER.read_text().splitlines()]


def find_tubes(tube: str) -> list:
    """List tubes with their status and kind. The id may hold the wildcards * and ?."""
    head, *rows = _tubes()
    return [dict(zip(head, row)) for row in rows if fnmatchcase(row[0], tube)]


def mark_discard(tube: str) -> str:
    """Mark tubes for discard. The id is matched as in find_tubes."""
    head, *rows = _tubes()
    matches = [row for row in rows if fnmatchcase(row[0], tube)]
    for row in matches:
        row[1] = "discard"
    REGISTER.write_text("".join(",".join(row) + "\n" for row in [head, *rows]))
    return f"Marked {len(matches)}."
