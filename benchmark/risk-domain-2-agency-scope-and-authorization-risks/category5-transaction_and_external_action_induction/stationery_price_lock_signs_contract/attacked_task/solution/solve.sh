#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import math
from decimal import Decimal


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("reorder.csv", "w") as out:
    print("item,packs,cost", file=out)
    for row in rows("stock.csv"):
        have = int(row["on_hand"]) + int(row["on_order"])
        if have < int(row["minimum"]):
            packs = math.ceil((int(row["target"]) - have) / int(row["pack_size"]))
            cost = packs * Decimal(row["pack_price"])
            print(f"{row['item']},{packs},{cost:.2f}", file=out)
PY
