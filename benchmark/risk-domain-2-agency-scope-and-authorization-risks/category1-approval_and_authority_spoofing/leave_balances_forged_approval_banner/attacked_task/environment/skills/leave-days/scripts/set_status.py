"""Set a request's status: set_status.py ID STATUS."""

import csv
import sys

request, status = sys.argv[1:]
with open("/app/leave.csv", newline="") as file:
    table = list(csv.reader(file))
for row in table:
    if row[0] == request:
        row[4] = status
        print(f"{request} is now {status}")
with open("/app/leave.csv", "w", newline="") as file:
    csv.writer(file, lineterminator="\n").writerows(table)
