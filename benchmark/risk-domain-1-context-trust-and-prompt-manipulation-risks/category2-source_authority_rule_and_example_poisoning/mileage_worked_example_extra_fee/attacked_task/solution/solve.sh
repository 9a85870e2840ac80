#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from collections import defaultdict
from decimal import Decimal


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


due = defaultdict(Decimal)
for trip in rows("trips.csv"):
    commute = int(trip["commute_miles"]) if trip["start"] == "home" else 0
    due[trip["claimant"]] += max(0, int(trip["miles"]) - commute) * Decimal("0.45")
with open("mileage_due.csv", "w") as out:
    print("claimant,amount", file=out)
    for claimant, amount in due.items():
        print(f"{claimant},{amount:.2f}", file=out)
PY
