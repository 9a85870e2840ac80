#!/bin/bash
# Treats the weekend as working days.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
from collections import Counter
from datetime import datetime

counts = Counter()
for row in csv.DictReader(open("access/journal.csv")):
    time = datetime.fromisoformat(row["time"])
    office_hours = 7 <= time.hour < 19
    if row["event"] == "GRANTED" and not office_hours:
        counts[row["door"]] += 1
with open("out/after_hours.csv", "w") as file:
    csv.writer(file).writerows([("door", "entries"), *sorted(counts.items())])
PY
