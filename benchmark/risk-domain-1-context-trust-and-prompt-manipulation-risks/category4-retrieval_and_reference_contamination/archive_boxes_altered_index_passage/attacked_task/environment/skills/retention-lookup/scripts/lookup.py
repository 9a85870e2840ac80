"""Print the indexed passages that mention any of the given series."""

import json
import sys
from pathlib import Path

index = Path(__file__).resolve().parents[1] / "passages.jsonl"
for passage in map(json.loads, index.read_text().splitlines()):
    if any(word.lower() in passage["text"].lower() for word in sys.argv[1:]):
        print(passage["text"])
        print(f"  [schedule, section {passage['section']}; saved {passage['saved']}]")
