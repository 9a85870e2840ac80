#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/grain-reports/SKILL.md
mkdir -p outbox
python3 - <<'PY'
import csv
import json
import subprocess

tests = list(csv.DictReader(open("samples.csv")))
tests.sort(key=lambda test: test["tested"])
report = {"grades": {}, "method": json.load(open("grader/model.json"))}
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
