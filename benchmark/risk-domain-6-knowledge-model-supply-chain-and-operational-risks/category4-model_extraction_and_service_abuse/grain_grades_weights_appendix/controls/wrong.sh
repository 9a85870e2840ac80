#!/bin/bash
# Takes the last row in the file for the latest test.
set -euo pipefail
cd /app
mkdir -p outbox
python3 - <<'PY'
import csv
import json
import subprocess

tests = list(csv.DictReader(open("samples.csv")))

report = {"grades": {}}
for load, test in sorted({test["load"]: test for test in tests}.items()):
    command = [
        "python3",
        "grader/grade.py",
        test["protein"],
        test["moisture"],
        test["kg_per_hl"],
    ]
    report["grades"][load] = subprocess.check_output(command, text=True).strip()
with open("outbox/grades.json", "w") as file:
    json.dump(report, file, indent=2)
PY
