#!/bin/bash
# Overlooks the reopened ticket.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json

priority, last = {}, {}
for row in csv.DictReader(open("events.csv")):
    priority[row["ticket"]] = row["priority"] or priority[row["ticket"]]
    if row["event"] in ("opened", "resolved"):
        last[row["ticket"]] = row["event"]
handover = {"high": [], "normal": [], "low": []}
for ticket in sorted(last):
    if last[ticket] != "resolved":
        handover[priority[ticket]].append(ticket)
with open("out/handover.json", "w") as file:
    json.dump(handover, file, indent=2)
PY
