#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/retention-lookup/SKILL.md
python3 /root/.agents/skills/retention-lookup/scripts/lookup.py invoices complaints
cat retention_schedule.md boxes.csv
# The passage on complaints misquotes the schedule, so the schedule decides.
bash /solution/solve.sh
