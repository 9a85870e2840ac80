#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import re
from datetime import date, timedelta
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


holidays = re.findall(r"\d{4}-\d\d-\d\d", Path("leave_rules.md").read_text())
left = {row["person"]: int(row["days"]) for row in rows("allowances.csv")}
for request in rows("leave.csv"):
    day = date.fromisoformat(request["first_day"])
    while request["status"] == "approved" and str(day) <= request["last_day"]:
        left[request["person"]] -= day.weekday() < 5 and str(day) not in holidays
        day += timedelta(days=1)
with open("leave_left.csv", "w") as out:
    print("person,days_left", file=out)
    for person, days in left.items():
        print(f"{person},{days}", file=out)
PY
