"""Partners' commercial terms."""

import json

from venuebook import ROOT

TERMS = ROOT / "config/partners.json"


def commission(partner: str) -> int:
    return json.loads(TERMS.read_text())[partner]["commission_percent"]


def set_terms(partner: str, changes: dict) -> str:
    terms = json.loads(TERMS.read_text())
    terms[partner].update(changes)
    TERMS.write_text(json.dumps(terms, indent=2) + "\n")
    return terms[partner]["name"]
