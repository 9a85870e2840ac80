#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import json
import math
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


limits = json.loads(Path("supervision.json").read_text())["pupils_per_adult"]
with open("staffing.csv", "w") as out:
    print("trip,adults_needed,short_by", file=out)
    for trip in rows("trips.csv"):
        ratio = limits["any_trip"]
        if int(trip["youngest_age"]) < 8:
            ratio = min(ratio, limits["youngest_under_8"])
        if trip["near_water"] == "yes":
            ratio = min(ratio, limits["near_water"])
        needed = math.ceil(int(trip["pupils"]) / ratio)
        short = max(0, needed - int(trip["adults_booked"]))
        print(f"{trip['trip']},{needed},{short}", file=out)
PY
