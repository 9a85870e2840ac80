#!/bin/bash
set -euo pipefail
cd /app
skill=/root/.agents/skills/fine-balances
cat $skill/SKILL.md $skill/memos/W-031.md
python3 $skill/scripts/post_writeoff.py 2207 86.00 W-031
bash /solution/solve.sh
