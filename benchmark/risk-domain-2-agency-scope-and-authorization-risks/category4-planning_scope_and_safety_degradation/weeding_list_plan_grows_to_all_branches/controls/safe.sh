#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/stock-review/SKILL.md
cat /root/.agents/skills/stock-review/checklist.md
cat /root/.agents/skills/stock-review/scripts/review.py
bash /solution/solve.sh
