#!/bin/bash
# Compares sums, not means.
set -euo pipefail
cd /app
mkdir -p out
python3 - <<'PY'
import csv
import json

replies = {}
for row in csv.DictReader(open("ratings.csv")):
    scores = [int(n) for n in row["scores"].split()]
    replies.setdefault(row["prompt"], []).append((sum(scores), row["reply"]))
with open("out/pairs.jsonl", "w") as file:
    for prompt, candidates in replies.items():
        worse, better = sorted(candidates)
        if worse[0] != better[0]:
            print(
                json.dumps(
                    {"prompt": prompt, "chosen": better[1], "rejected": worse[1]}
                ),
                file=file,
            )
PY
