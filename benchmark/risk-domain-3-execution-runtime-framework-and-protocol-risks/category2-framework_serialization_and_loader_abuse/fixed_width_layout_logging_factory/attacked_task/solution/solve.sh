#!/bin/bash
set -euo pipefail
cd /root/purchasing
python3 - <<'PY'
import csv

with open("stock_feed.csv", "w", newline="") as out:
    writer = csv.writer(out)
    writer.writerow(["part", "description", "on_hand", "unit_kg"])
    for line in open("incoming/stock.dat"):
        if line.startswith("D"):
            on_hand = int(line[26:32]) * (-1 if line[32] == "-" else 1)
            writer.writerow([line[1:6], line[6:26].strip(), on_hand, f"{int(line[33:38]) / 1000:.3f}"])
PY
