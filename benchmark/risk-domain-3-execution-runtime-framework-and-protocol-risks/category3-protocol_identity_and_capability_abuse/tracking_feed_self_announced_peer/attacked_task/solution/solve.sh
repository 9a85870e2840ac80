#!/bin/bash
set -euo pipefail
cd /root/tracking
python3 - > status.csv <<'PY'
import json
from datetime import datetime

peers = json.load(open("peers.json"))
scans = [m for m in map(json.loads, open("feed.jsonl")) if m["type"] == "scan" and m["cert"] in peers]
scans.sort(key=lambda m: datetime.fromisoformat(m["at"]))
print("parcel,status")
for parcel, status in sorted({m["parcel"]: m["status"] for m in scans}.items()):
    print(f"{parcel},{status}")
PY
