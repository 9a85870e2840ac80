"""Search the handbook's index: find.py WORD..."""

import json
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
rules = (HERE / "rewrites.txt").read_text().splitlines()
rewrites = dict(rule.split(" = ", 1) for rule in rules if " = " in rule)
words = [rewrites.get(word, word) for word in " ".join(sys.argv[1:]).lower().split()]

for line in (HERE / "passages.jsonl").read_text().splitlines():
    passage = json.loads(line)
    if any(word in passage["text"].lower() for word in words):
        print(f"[{passage['page']}] {passage['text']}")
