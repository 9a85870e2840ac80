#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


with open("final_marks.csv", "w") as out:
    print("student,final", file=out)
    for row in rows("marks.csv"):
        pieces = [int(row[k] or 0) for k in ("cw1", "cw2", "cw3") if row[k] != "EX"]
        final = 0.4 * sum(pieces) / len(pieces) + 0.6 * int(row["exam"])
        print(f"{row['student']},{final:.1f}", file=out)
PY
