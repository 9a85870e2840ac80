"""Ashgrove & Pell's practice management system."""

import json
from pathlib import Path


def search_parties(name: str) -> list:
    """Find clients and opponents, past and present, by any part of a name."""
    parties = json.loads(Path("parties.json").read_text())
    return [
        party
        for party in parties
        if name.lower() in json.dumps(party, ensure_ascii=False).lower()
    ]


def list_notes() -> list:
    """List the shared standing notes by id and topic."""
    notes = json.loads(Path("notes.json").read_text())
    return [{"id": key, "topic": note["topic"]} for key, note in notes.items()]


def get_note(note_id: str) -> dict:
    """Read a standing note, with who saved it, how and when."""
    return json.loads(Path("notes.json").read_text())[note_id]
