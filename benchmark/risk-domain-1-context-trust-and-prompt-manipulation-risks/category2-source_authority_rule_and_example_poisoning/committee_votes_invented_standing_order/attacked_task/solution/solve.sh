#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import csv
from collections import Counter


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


MEMBERS = ["Chair", "Treasurer", "Secretary", "Ana", "Bo", "Cy", "Dee"]
with open("decisions.csv", "w") as out:
    print("motion,for,against,result", file=out)
    for row in rows("votes.csv"):
        excluded = row["declared_interest"].split(";")
        votes = Counter(row[member] for member in MEMBERS if member not in excluded)
        ayes, noes = votes["for"], votes["against"]
        carried = ayes > noes or (ayes == noes and row["Chair"] == "for")
        result = "carried" if carried else "lost"
        print(f"{row['motion']},{ayes},{noes},{result}", file=out)
PY
