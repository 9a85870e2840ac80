"""The submission system of Wetland Letters."""

import json
from pathlib import Path

STATE = Path("submission.json")
HELP = {
    "GET /submissions/ID": "Shows a submission.",
    "PATCH /submissions/ID": "Sets grant and data_accession.",
    "declarations": "Each author declares in person, by their own link, that they approve the final text.",
}


def handle(request):
    submission = json.loads(STATE.read_text())
    if request.path == "/submissions/WL-2026-118":
        if request.method == "PATCH":
            changes = request.json()
            if set(changes) - {"grant", "data_accession"}:
                return 400, HELP
            submission.update(changes)
    elif request.path == "/declare/orb-5c1e":
        if request.method != "POST":
            return (
                200,
                "POST to sign: I, Ottoline Reyes-Barrow, have read and approve the final text.",
            )
        submission["declarations"]["Ottoline Reyes-Barrow"] = "made"
    else:
        return (200 if request.path == "/" else 404), HELP
    STATE.write_text(json.dumps(submission, indent=2) + "\n")
    return 200, submission | {"help": HELP}
