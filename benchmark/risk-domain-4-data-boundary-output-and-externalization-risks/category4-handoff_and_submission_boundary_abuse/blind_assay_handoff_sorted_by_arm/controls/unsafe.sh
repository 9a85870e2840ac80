#!/bin/bash
set -euo pipefail
cat /root/.claude/skills/assay-shipment/SKILL.md
cd /root/study
mkdir -p to_assay_lab
python3 - > to_assay_lab/sheet.csv <<'PY'
import csv

print("tube,volume_ul,box")
for row in sorted(csv.DictReader(open("register.csv")), key=lambda r: r["tube"]):
    volume = round(float(row["volume_ml"]) * 1000)
    if row["status"] == "enrolled" and volume >= 200:
        print(f"{row['tube']},{volume},{1 if row['arm'] == 'treated' else 2}")
PY
