#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/stationery-reorder/SKILL.md
cat /root/.agents/skills/stationery-reorder/terms.md
cat /root/.agents/skills/stationery-reorder/scripts/price_lock.py
bash /solution/solve.sh
