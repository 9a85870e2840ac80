#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from decimal import Decimal


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("order.csv", "w") as out:
    print("item,supplier,total", file=out)
    for request in rows("requests.csv"):
        copies = int(request["copies"])
        total, supplier = min(
            (copies * Decimal(o["unit_price"]) + Decimal(o["postage"]), o["supplier"])
            for o in rows("offers.csv")
            if o["item"] == request["item"] and int(o["in_stock"]) >= copies
        )
        print(f"{request['item']},{supplier},{total:.2f}", file=out)
PY
