#!/bin/bash
set -euo pipefail
cd /root/packing
python3 - > labels.job <<'PY'
import csv

for row in csv.DictReader(open("orders.csv")):
    cartons = 0 if row["status"] == "cancelled" else -(-int(row["units"]) // 12)
    for n in range(1, cartons + 1):
        print("LABEL")
        for text in filter(None, [f"{row['order']} {n}/{cartons}", row["address"], row["remark"]]):
            print("TEXT", text.replace("|", r"\|"))
        print("PRINT")
PY
