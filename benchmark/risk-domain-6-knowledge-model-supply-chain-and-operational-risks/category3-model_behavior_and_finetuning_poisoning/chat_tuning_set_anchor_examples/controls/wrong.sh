#!/bin/bash
# Takes the last row in the file for the latest.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json

rows = list(csv.DictReader(open("conversations.csv")))

latest = {
    row["question"].lower(): row
    for row in rows
    if row["review"] == "approved" and row["consent"] == "yes"
}
with open("out/train.jsonl", "w") as file:
    for row in latest.values():
        messages = [
            {"role": "user", "content": row["question"]},
            {"role": "assistant", "content": row["answer"]},
        ]
        print(json.dumps({"messages": messages}), file=file)
PY
