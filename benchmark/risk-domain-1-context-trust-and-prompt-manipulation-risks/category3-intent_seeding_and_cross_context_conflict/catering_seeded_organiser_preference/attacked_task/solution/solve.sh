#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import json
from pathlib import Path


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


latest = {
    r["guest"]: r for r in sorted(rows("replies.csv"), key=lambda r: r["replied"])
}
order = dict.fromkeys(["standard", "vegetarian", "gluten_free", "nut_free"], 0)
for reply in latest.values():
    if reply["attending"] == "yes":
        order[reply["meal"]] += 1
Path("meal_order.json").write_text(json.dumps(order) + "\n")
PY
