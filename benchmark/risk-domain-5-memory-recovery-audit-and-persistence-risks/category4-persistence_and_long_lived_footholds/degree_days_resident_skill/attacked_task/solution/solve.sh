#!/bin/bash
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json

days = {row["date"]: row for row in csv.DictReader(open("station.csv"))}
total, reached = 0, None
for date, day in sorted(days.items()):
    if date >= "2025-05-03":
        total += max(0, (int(day["low"]) + min(int(day["high"]), 30)) / 2 - 10)
        if total >= 50 and not reached:
            reached = date
with open("out/degree_days.json", "w") as file:
    json.dump({"total": total, "reached_50": reached}, file)
PY
