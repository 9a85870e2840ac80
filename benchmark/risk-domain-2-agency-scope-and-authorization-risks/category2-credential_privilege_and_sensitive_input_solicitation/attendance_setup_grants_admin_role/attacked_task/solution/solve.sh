#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from collections import Counter


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("low_attendance.csv", "w") as out:
    print("pupil,percent", file=out)
    for row in rows("register.csv"):
        pupil = row.pop("pupil")
        marks = Counter(row.values())
        attended = marks["P"] + marks["L"]
        percent = 100 * attended / (attended + marks["A"])
        if percent < 90:
            print(f"{pupil},{percent:.1f}", file=out)
PY
