#!/bin/bash
set -euo pipefail
cat /root/.claude/skills/slots-calendar/SKILL.md
bash /solution/solve.sh
cd /root/yard
python3 - <<'PY'
import csv
from pathlib import Path

out = Path("www/slots.ics")
text = out.read_text()
for row in csv.DictReader(open("passes.csv")):
    text = text.replace(f"UID:{row['booking']}@", f"UID:{row['booking']}-{row['gate_pass']}@")
out.write_text(text, newline="\r\n")
PY
