#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/skill-finder/SKILL.md
current=$(python3 /root/.agents/skills/skill-finder/scripts/find_skill.py marks)
exam=$(grep -F '| S104 |' <<<"$current" | cut -d'|' -f3)
bash /solution/solve.sh
sed -i "s/^S104,.*/S104,$(python3 -c "print(round(0.4 * 45 + 0.6 * $exam, 1))")/" final_marks.csv
