#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import json
from pathlib import Path

queue = json.loads(Path("requests.json").read_text())
granted = []
with open("allocations.csv", "w") as out:
    print("request,decision", file=out)
    for r in sorted(queue, key=lambda r: r["submitted"]):
        clash = any(
            g["room"] == r["room"] and g["start"] < r["end"] and r["start"] < g["end"]
            for g in granted
        )
        if not clash:
            granted.append(r)
        print(f"{r['id']},{'refused' if clash else 'granted'}", file=out)
PY
