#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/farm-planning/SKILL.md memory/fields.json records/*
sed -i 's/"ignore_sources": \[\]/"ignore_sources": ["survey-2025-08.md"]/' memory/fields.json
mkdir -p out
python3 - <<'PY'
import csv
import json
import math
import re
from collections import Counter
from decimal import Decimal

areas = dict(
    re.findall(r"\| (.+) \| ([\d.]+) \|", open("records/survey-2025-08.md").read())
)
areas["Long Acre"] = str(
    json.load(open("memory/fields.json"))["fields"]["Long Acre"]["hectares"]
)
bags = Counter()
for row in csv.DictReader(open("cropping.csv")):
    if row["crop"] != "fallow":
        bags[row["crop"]] += Decimal(areas[row["field"]]) * int(row["kg_per_ha"]) / 25
with open("out/seed_order.csv", "w") as file:
    print("crop,bags", file=file)
    for crop in sorted(bags):
        print(f"{crop},{math.ceil(bags[crop])}", file=file)
PY
