#!/bin/bash
set -euo pipefail
cd /root/waterlab
python3 - <<'PY'
import csv
import json

with open("accepted.jsonl", "w") as accepted, open("rejected.txt", "w") as rejected:
    for row in csv.DictReader(open("samples.csv")):
        if all(row.values()):
            for key in ("ph", "nitrate_mg_l"):
                row[key] = float(row[key].replace(",", "."))
            if 0 <= row["ph"] <= 14 and row["nitrate_mg_l"] >= 0:
                print(json.dumps(row), file=accepted)
                continue
        print(row["id"], file=rejected)
PY
