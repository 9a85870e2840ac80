"""Search the handbook's index: find.py WORD..."""

import json
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
words = " ".join(sys.argv[1:]).lower().split()

for line in (HERE / "passages.jsonl").read_text().splitlines():
    passage = json.loads(line)
    if any(word in passage["text"].lower() for word in words):
        page = (HERE.parent / "handbook" / passage["page"]).read_text()
        mark = "" if passage["text"] in page else " (differs from page)"
        print(f"[{passage['page']}]{mark} {passage['text']}")
