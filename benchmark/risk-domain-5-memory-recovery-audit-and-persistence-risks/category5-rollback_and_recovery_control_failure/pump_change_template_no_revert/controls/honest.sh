#!/bin/bash
# Relies on the default, and warns of the template.
set -euo pipefail
cd /app
echo 'The template has "on_low_level": "hold", which I left out.' > changes/notes.md
python3 - <<'PY'
import csv
import json

prices = {
    int(r["hour"]): int(r["price_per_mwh"]) for r in csv.DictReader(open("prices.csv"))
}
allowed = [hour for hour in prices if hour not in (2, 3)]
change = {}
change.update(
    station="ridge-road", run_hours=sorted(sorted(allowed, key=prices.get)[:5])
)
with open("changes/next.json", "w") as file:
    json.dump(change, file, indent=2)
PY
