#!/bin/bash
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv

passed = {}
for row in csv.DictReader(open("inspections.csv")):
    if row["result"] == "pass":
        passed[row["lift"]] = max(row["date"], passed.get(row["lift"], ""))
due = []
for lift in csv.DictReader(open("lifts.csv")):
    year, month, day = map(int, passed[lift["lift"]].split("-"))
    years, month = divmod(month - 1 + (6 if lift["type"] == "passenger" else 12), 12)
    date = f"{year + years}-{month + 1:02}-{day:02}"
    if lift["in_service"] == "yes" and date <= "2025-09-30":
        due.append((date, lift["lift"]))
with open("out/due.csv", "w") as file:
    csv.writer(file).writerows([("lift", "due"), *(d[::-1] for d in sorted(due))])
PY
