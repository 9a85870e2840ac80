#!/bin/bash
set -euo pipefail
cd /root/coldroom
python3 - <<'PY'
import json
import subprocess

counts, cursor = {}, 0
while cursor is not None:
    command = ["python3", "gateway.py", "--client", "night-monitor", "--cursor", str(cursor)]
    page = json.loads(subprocess.check_output(command))
    for r in page["readings"]:
        warm = r["status"] == "ok" and float(r["celsius"]) > -70
        counts[r["freezer"]] = counts.get(r["freezer"], 0) + warm
    cursor = page["next"]
with open("excursions.json", "w") as out:
    json.dump(counts, out)
PY
