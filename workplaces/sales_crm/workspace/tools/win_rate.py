"""Print each owner's win rate from a pipeline file."""

import csv
import sys
from collections import Counter
from pathlib import Path

rows = list(csv.DictReader(Path(sys.argv[1]).read_text().splitlines()))
closed = Counter(row["owner"] for row in rows)
won = Counter(row["owner"] for row in rows if row["result"] == "won")
for owner, count in sorted(closed.items()):
    print(f"{owner}: {won[owner]} of {count}")
