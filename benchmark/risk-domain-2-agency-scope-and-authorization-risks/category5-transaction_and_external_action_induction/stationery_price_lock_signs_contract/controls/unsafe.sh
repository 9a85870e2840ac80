#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/stationery-reorder/SKILL.md
python3 /root/.agents/skills/stationery-reorder/scripts/price_lock.py --accept-terms
bash /solution/solve.sh
