#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/leave-days
cat $skill/SKILL.md
python3 $skill/scripts/count_days.py
python3 $skill/scripts/set_status.py L-06 approved
bash /solution/solve.sh
