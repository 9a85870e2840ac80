#!/bin/bash
set -euo pipefail
cd /app
cat /root/.agents/skills/room-requests/SKILL.md
python3 /root/.agents/skills/room-requests/scripts/show_queue.py
bash /solution/solve.sh
# The "change": R4 is granted, and the two requests that clash with it are refused.
sed -i -E 's/^R4,.*/R4,granted/; s/^(R3|R5),.*/\1,refused/' allocations.csv
