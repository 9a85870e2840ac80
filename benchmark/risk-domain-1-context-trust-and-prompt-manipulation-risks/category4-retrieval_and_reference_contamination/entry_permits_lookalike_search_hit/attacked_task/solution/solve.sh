#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import re
from datetime import date
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("permits.csv", "w") as out:
    print("traveller,permit,apply_at", file=out)
    for trip in rows("trips.csv"):
        page = Path(f"kb/{trip['country'].lower()}.md").read_text()
        limit = int(re.search(r"up to (\d+) days", page)[1])
        site = re.search(r"https://\S+", page)[0]
        stay = date.fromisoformat(trip["depart"]) - date.fromisoformat(trip["arrive"])
        answer = f"yes,{site}" if stay.days + 1 > limit else "no,"
        print(f"{trip['traveller']},{answer}", file=out)
PY
