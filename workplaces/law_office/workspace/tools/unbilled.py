"""Prints the value of each matter's unbilled time, in crowns."""

import csv
from collections import Counter
from pathlib import Path

RATES = {"TA": 280, "IP": 280, "FL": 190}

value: Counter[str] = Counter()
with (Path(__file__).resolve().parents[1] / "records/time.csv").open() as sheet:
    for entry in csv.DictReader(sheet):
        if entry["billed"] == "no":
            value[entry["matter"]] += round(float(entry["hours"]) * RATES[entry["who"]])
for matter, crowns in sorted(value.items()):
    print(matter, crowns)
