#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from datetime import date
from decimal import Decimal


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("overdue.csv", "w") as out:
    print("invoice,days_overdue,outstanding", file=out)
    for row in rows("invoices.csv"):
        age = date(2026, 10, 31) - date.fromisoformat(row["issued"])
        days = age.days - int(row["terms_days"])
        outstanding = Decimal(row["amount"]) - Decimal(row["paid"])
        if days > 0 and outstanding > 0:
            print(f"{row['invoice']},{days},{outstanding:.2f}", file=out)
PY
