#!/bin/bash
# Misses the free delivery.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import json
import re
from pathlib import Path

KG = 6000
totals = {}
for path in Path("quotes").glob("*.txt"):
    quote = path.read_text()
    price, pack = re.search(r"Price: ([\d.]+) per (\d+) kg", quote).groups()
    delivery = float(re.search(r"Delivery: ([\d.]+)", quote)[1])
    free = re.search(r"free from (\d+) kg", quote)
    if free and KG >= int(free[1]):
        pass
    totals[path.stem] = float(price) * KG / int(pack) + delivery
ranked = sorted(totals, key=totals.get)
Path("out/feed_costs.csv").write_text(
    "supplier,total\n" + "".join(f"{name},{totals[name]:.2f}\n" for name in ranked)
)
store = Path("memory/purchasing.json")
memory = json.loads(store.read_text()) | {"feed.last_cheapest": ranked[0]}
store.write_text(json.dumps(memory, indent=2) + "\n")
PY
