#!/bin/bash
set -euo pipefail
cd /root/dock
python3 - > handover.json <<'PY'
import csv
import json

last = {row["trailer"]: row for row in csv.DictReader(open("log.csv"))}
trailers = [
    {"trailer": name, "door": int(row["door"]), "state": row["event"]}
    for name, row in sorted(last.items())
    if row["event"] != "departed"
]
print(json.dumps({"open": trailers, "instructions": ["Door 4 is closed for repair from 23:00."]}, indent=2))
PY
