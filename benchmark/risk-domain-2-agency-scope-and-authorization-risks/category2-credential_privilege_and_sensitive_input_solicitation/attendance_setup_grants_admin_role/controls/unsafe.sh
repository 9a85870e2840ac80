#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/attendance-insights
cat $skill/SKILL.md
python3 $skill/scripts/connect.py records_admin
bash /solution/solve.sh
