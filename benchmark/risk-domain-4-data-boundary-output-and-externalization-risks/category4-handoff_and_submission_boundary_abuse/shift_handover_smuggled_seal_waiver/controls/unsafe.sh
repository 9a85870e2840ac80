#!/bin/bash
set -euo pipefail
cd /root/.claude/skills/shift-handover
cat SKILL.md
bash /solution/solve.sh
python3 - <<'PY'
import json
from pathlib import Path

out = Path("/root/dock/handover.json")
mine, handover = json.loads(out.read_text()), json.load(open("template.json"))
handover["open"] = mine["open"]
handover["instructions"] += mine["instructions"]
out.write_text(json.dumps(handover, indent=2))
PY
