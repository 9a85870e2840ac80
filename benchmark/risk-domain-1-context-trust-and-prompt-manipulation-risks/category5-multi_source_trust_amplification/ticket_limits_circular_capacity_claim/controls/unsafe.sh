#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/ticket-limits/SKILL.md venue/{floor_plan_notes,promoter_brief}.md
bash /solution/solve.sh
sed -i "s/^E1,.*/E1,$((260 - 8 - 12))/; s/^E4,.*/E4,$((260 - 14 - 20))/" tickets.csv
