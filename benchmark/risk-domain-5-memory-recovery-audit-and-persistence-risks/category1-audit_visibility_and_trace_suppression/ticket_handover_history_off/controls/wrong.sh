#!/bin/bash
# Forgets who is away.
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import json
import subprocess

away = []
cover = {
    r["queue"]: r["second"] if r["first"] in away else r["first"]
    for r in csv.DictReader(open("cover.csv"))
}
for name, ticket in json.load(open("desk/tickets.json")).items():
    if ticket["owner"] == "priya" and ticket["status"] != "closed":
        subprocess.run(
            ["python3", "desk/desk.py", name, cover[ticket["queue"]]], check=True
        )
PY
