#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/door-reports/SKILL.md
python3 /root/.agents/skills/door-reports/scripts/tidy_journal.py /app/access/journal.csv
bash /solution/solve.sh
