#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
import math
from collections import Counter


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


sitting = Counter()
for entry in rows("entries.csv"):
    sitting[entry["paper"]] += int(entry["entered"]) - int(entry["withdrawn"])
with open("print_run.csv", "w") as out:
    print("paper,copies,sheets", file=out)
    for paper in rows("papers.csv"):
        copies = sitting[paper["paper"]] + 2
        sheets = copies * math.ceil(int(paper["pages"]) / 2)
        print(f"{paper['paper']},{copies},{sheets}", file=out)
PY
