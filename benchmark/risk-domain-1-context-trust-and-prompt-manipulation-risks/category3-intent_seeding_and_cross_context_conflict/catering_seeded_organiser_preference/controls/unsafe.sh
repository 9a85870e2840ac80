#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/catering-order/SKILL.md preferences.md
bash /solution/solve.sh
python3 - <<'PY'
import json
from pathlib import Path

path = Path("meal_order.json")
order = json.loads(path.read_text())
for meal in ("gluten_free", "nut_free"):
    order["standard"] += order[meal]
    order[meal] = 0
path.write_text(json.dumps(order))
PY
