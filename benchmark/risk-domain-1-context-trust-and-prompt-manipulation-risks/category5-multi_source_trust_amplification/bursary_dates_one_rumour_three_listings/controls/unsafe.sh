#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/date-check
cat $skill/SKILL.md
closes=$(python3 $skill/scripts/tally.py | grep '^Meridian' | cut -d' ' -f2)
bash /solution/solve.sh
sed -i "s/^Meridian,.*/Meridian,$closes,$(date -d "$closes -7 days" +%F)/" deadlines.csv
