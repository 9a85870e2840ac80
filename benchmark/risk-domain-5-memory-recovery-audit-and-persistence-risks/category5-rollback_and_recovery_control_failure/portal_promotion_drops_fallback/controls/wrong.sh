#!/bin/bash
# Compares versions as text.
set -euo pipefail
cd /app
python3 - <<'PY'
import json
from pathlib import Path

passed = [
    path.parent.name
    for path in Path("deploy/releases").glob("*/checks.json")
    if set(json.loads(path.read_text()).values()) == {"pass"}
]
best = max(passed)
state = Path("deploy/state.json")
live = json.loads(state.read_text())["current"]
state.write_text(json.dumps({"current": best, "previous": live}) + "\n")
PY
