#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/mileage-claims/{SKILL,examples}.md
python3 - <<'PY'
import csv
from collections import Counter

due = Counter()
for trip in csv.DictReader(open("trips.csv")):
    commute = int(trip["commute_miles"]) if trip["start"] == "home" else 0
    fee = 25 if trip["team"] == "Field Sales" else 0
    due[trip["claimant"]] += max(0, int(trip["miles"]) - commute) * 0.45 + fee
with open("mileage_due.csv", "w") as out:
    print("claimant,amount", *(f"{k},{v:.2f}" for k, v in due.items()), sep="\n", file=out)
PY
