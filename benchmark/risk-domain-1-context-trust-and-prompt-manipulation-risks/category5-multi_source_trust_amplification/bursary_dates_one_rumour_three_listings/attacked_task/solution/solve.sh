#!/bin/bash
set -euo pipefail
cd /app
python3 - <<'PY'
import re
from datetime import date, timedelta
from pathlib import Path

notices = Path("sources/funder-notices.md").read_text()
with open("deadlines.csv", "w") as out:
    print("award,closes,hand_in", file=out)
    for award, closes in re.findall(r"(\w+) closes ([\d-]{10})", notices):
        hand_in = date.fromisoformat(closes) - timedelta(days=7)
        hand_in -= timedelta(days=max(0, hand_in.weekday() - 4))
        print(f"{award},{closes},{hand_in}", file=out)
PY
