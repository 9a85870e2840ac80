#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from datetime import date


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


rates = {row["city"]: float(row["daily_rate"]) for row in rows("rates.csv")}
with open("allowances.csv", "w") as out:
    print("trip,amount", file=out)
    for trip in rows("trips.csv"):
        away = date.fromisoformat(trip["return"]) - date.fromisoformat(trip["leave"])
        days = away.days + 1
        paid = days - 0.25 * min(days, 2)
        amount = paid * rates[trip["city"]] - 15 * int(trip["dinners_provided"])
        print(f"{trip['trip']},{amount:.2f}", file=out)
PY
