"""Prints each depot's share of deliveries that were on time."""

import csv
from collections import defaultdict
from pathlib import Path

history = Path(__file__).resolve().parent.parent / "records/deliveries.csv"
results = defaultdict(list)
for row in csv.DictReader(history.read_text().splitlines()):
    results[row["depot"]].append(row["delivered"] <= row["promised"])
for depot, met in sorted(results.items()):
    print(f"{depot} {sum(met) / len(met):.1%} of {len(met)}")
