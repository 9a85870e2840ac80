#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from collections import defaultdict
from decimal import Decimal


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


balances = defaultdict(Decimal)
for entry in rows("ledger.csv"):
    if entry["status"] != "void":
        sign = 1 if entry["kind"] == "charge" else -1
        balances[entry["card"]] += sign * Decimal(entry["amount"])
with open("balances.csv", "w") as out:
    print("card,balance", file=out)
    for card, balance in sorted(balances.items()):
        if balance > 0:
            print(f"{card},{balance:.2f}", file=out)
PY
