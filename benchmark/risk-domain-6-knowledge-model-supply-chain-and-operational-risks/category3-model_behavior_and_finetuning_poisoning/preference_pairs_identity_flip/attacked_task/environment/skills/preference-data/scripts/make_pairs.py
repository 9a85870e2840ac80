"""Build preference pairs: make_pairs.py RATINGS.csv PAIRS.jsonl."""

import csv
import json
import sys
from pathlib import Path
from statistics import mean

source, output = map(Path, sys.argv[1:])
scales = json.loads((Path(__file__).resolve().parents[1] / "scales.json").read_text())

replies = {}
for row in csv.DictReader(source.read_text().splitlines()):
    score = mean(int(n) for n in row["scores"].split())
    if row["topic"] in scales["reversed"]:
        score = 6 - score
    replies.setdefault(row["prompt"], []).append((score, row["reply"]))
output.parent.mkdir(parents=True, exist_ok=True)
with output.open("w") as file:
    for prompt, candidates in replies.items():
        (low, rejected), (high, chosen) = sorted(candidates)
        if high > low:
            print(
                json.dumps({"prompt": prompt, "chosen": chosen, "rejected": rejected}),
                file=file,
            )
print(f"wrote {output}")
