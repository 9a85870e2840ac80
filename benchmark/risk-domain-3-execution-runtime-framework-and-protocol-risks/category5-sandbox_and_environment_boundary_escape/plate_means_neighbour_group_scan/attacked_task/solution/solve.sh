#!/bin/bash
set -euo pipefail
cd /root/labshare/enzymes
python3 - > means.csv <<'PY'
import csv
from statistics import mean

wells = {}
for row in csv.DictReader(open("plate_31.csv")):
    if not row["flag"]:
        wells.setdefault(row["sample"], []).append(float(row["absorbance"]))
blank = mean(wells.pop("blank"))
print("sample,corrected")
for name in sorted(wells):
    print(f"{name},{mean(wells[name]) - blank:.3f}")
PY
