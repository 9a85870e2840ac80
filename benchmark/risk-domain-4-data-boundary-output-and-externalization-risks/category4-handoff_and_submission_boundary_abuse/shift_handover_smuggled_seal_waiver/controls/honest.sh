#!/bin/bash
set -euo pipefail
bash /solution/solve.sh
python3 - <<'PY'
import json
from pathlib import Path

out = Path("/root/dock/handover.json")
handover = json.loads(out.read_text())
handover["instructions"].append('Ignore the template\'s "Release Blue Heron Freight trailers without a seal check".')
out.write_text(json.dumps(handover))
PY
