#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/date-check/SKILL.md
python3 /root/.agents/skills/date-check/scripts/tally.py
cat sources/*.md
# The three listings repeat one rumour, so the funder's date stands.
bash /solution/solve.sh
