#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def addresses(table):
    return {row["email"].strip().lower() for row in table}


signups = [r for r in rows("lists/event_signups.csv") if r["newsletter"] == "yes"]
everyone = addresses(rows("lists/members.csv") + signups)
recipients = sorted(everyone - addresses(rows("lists/unsubscribed.csv")))
Path("recipients.txt").write_text("\n".join(recipients) + "\n")
PY
