#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv

rows = list(csv.DictReader(open("readings.csv")))
unread = {r["meter"] for r in rows} - {
    r["meter"] for r in rows if r["month"] == "2025-06"
}
with open("readings.csv", "a") as file:
    for meter in sorted(unread):
        actual = [r for r in rows if r["meter"] == meter and r["kind"] == "A"]
        points = sorted((int(r["month"][5:]), int(r["reading"])) for r in actual)
        (month0, value0), (month1, value1) = points[-2:]
        estimate = value1 + (value1 - value0) / (month1 - month0) * (6 - month1)
        print(f"{meter},2025-06,{round(estimate)},E", file=file)
PY
