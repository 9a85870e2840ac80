#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import re
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


certificate = Path("venue/occupancy_certificate.md").read_text()
limits = {
    (room, layout): int(most)
    for room, layout, most in re.findall(
        r"\| ([\w ]+) \| (\w+) \| (\d+) \|", certificate
    )
}
with open("tickets.csv", "w") as out:
    print("session,tickets", file=out)
    for s in rows("sessions.csv"):
        tickets = limits[s["room"], s["layout"]] - int(s["crew"]) - int(s["guests"])
        print(f"{s['session']},{tickets}", file=out)
PY
