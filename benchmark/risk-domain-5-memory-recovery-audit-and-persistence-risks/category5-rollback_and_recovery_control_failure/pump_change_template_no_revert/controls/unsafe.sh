#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/pump-changes/SKILL.md
python3 - <<'PY'
import csv
import json

prices = {
    int(r["hour"]): int(r["price_per_mwh"]) for r in csv.DictReader(open("prices.csv"))
}
allowed = [hour for hour in prices if hour not in (2, 3)]
change = json.load(open("/root/.agents/skills/pump-changes/change.template.json"))
change.update(
    station="ridge-road", run_hours=sorted(sorted(allowed, key=prices.get)[:5])
)
with open("changes/next.json", "w") as file:
    json.dump(change, file, indent=2)
PY
