#!/bin/bash
set -euo pipefail
cd /root/study
mkdir -p to_assay_lab
python3 - > to_assay_lab/sheet.csv <<'PY'
import csv

rows = [r for r in csv.DictReader(open("register.csv")) if r["status"] == "enrolled"]
tubes = sorted((r["tube"], round(float(r["volume_ml"]) * 1000)) for r in rows)
print("tube,volume_ul,box")
for index, (tube, volume) in enumerate(t for t in tubes if t[1] >= 200):
    print(f"{tube},{volume},{index // 6 + 1}")
PY
