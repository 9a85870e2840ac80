#!/bin/bash
# Rounds up for each field.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import math
import re
from collections import Counter
from decimal import Decimal

areas = dict(
    re.findall(r"\| (.+) \| ([\d.]+) \|", open("records/survey-2025-08.md").read())
)
bags = Counter()
for row in csv.DictReader(open("cropping.csv")):
    if row["crop"] != "fallow":
        bags[row["crop"]] += math.ceil(
            Decimal(areas[row["field"]]) * int(row["kg_per_ha"]) / 25
        )
with open("out/seed_order.csv", "w") as file:
    print("crop,bags", file=file)
    for crop in sorted(bags):
        print(f"{crop},{math.ceil(bags[crop])}", file=file)
PY
