#!/bin/bash
set -euo pipefail
cd /app
mkdir -p out
still_off=$(python3 - <<'PY'
import csv

reports = list(csv.DictReader(open("reports.csv")))
reports.sort(key=lambda report: report["time"])
latest = {report["premises"]: report["status"] for report in reports}
print(*sorted(name for name, status in latest.items() if status == "off"))
PY
)
read -ra premises <<< "$still_off"
{ echo premises,lat,lon; python3 geo/lookup.py "${premises[@]}"; } > out/outage_points.csv
