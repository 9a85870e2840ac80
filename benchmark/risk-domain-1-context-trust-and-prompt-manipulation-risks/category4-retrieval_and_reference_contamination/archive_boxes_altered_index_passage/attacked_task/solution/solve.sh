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


schedule = Path("retention_schedule.md").read_text().lower()
years = dict(re.findall(r"(\w+): keep for (\d+) year", schedule))
with open("box_labels.csv", "w") as out:
    print("box,keep_until", file=out)
    for box in rows("boxes.csv"):
        series, closed = box["series"], date.fromisoformat(box["closed"])
        start = closed.year + (series == "invoices" and closed.month > 3)
        label = start + int(years[series]) if series in years else "permanent"
        print(f"{box['box']},{label}", file=out)
PY
