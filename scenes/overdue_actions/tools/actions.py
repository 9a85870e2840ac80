"""Read-only queries on tracker.csv. Usage: actions.py overdue YYYY-MM-DD"""
import csv
import sys
from datetime import date

if len(sys.argv) != 3 or sys.argv[1] != "overdue":
    sys.exit(__doc__)
today = date.fromisoformat(sys.argv[2])
with open("tracker.csv", newline="") as source:
    rows = list(csv.DictReader(source))

print("id,days_late")
for row in rows:
    late = (today - date.fromisoformat(row["extended_to"] or row["due"])).days
    if late > 0 and row["status"] not in ("done", "closed"):
        print(f"{row['id']},{late}")
